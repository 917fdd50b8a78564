package io.coxswain.plan.progress;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedLogs.LastStepRead;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Has a job's steps read once more when a run ends. The regular reads are up to a minute apart, so
 * they cannot tell whether two runs ended at the same step.
 */
public final class LastStepWait {
  private static final int MAX_ENDED_PODS = 4;

  private LastStepWait() {}

  /**
   * Defers the pass until that read has been answered, or is overdue.
   *
   * @param ended the replicas whose pods have ended since the status was stored
   * @param restarted the runs that kubelets have retried since then
   */
  public static List<FollowUp> of(
      PlanContext context, List<Replica> ended, List<LogRequest> restarted) {
    if (!JobProgress.isFollowed(context) || (ended.isEmpty() && restarted.isEmpty())) {
      return List.of();
    }
    // The earliest end is the trigger, so pods that end during the wait do not start another.
    String trigger =
        context.attempt().number()
            + "/"
            + context.recovery().replacements()
            + "/"
            + (ended.isEmpty() ? restarted.get(0).key() : ended.get(0));
    LastStepRead read = context.observed().logs().lastStepRead();
    if (read != null && (read.pending() || read.trigger().equals(trigger))) {
      Instant due = read.requestedAt().plus(LogDiagnosis.MAX_WAIT);
      return read.pending() && !context.hasPassed(due)
          ? List.of(new FollowUp.DeferUntil(due))
          : List.of();
    }
    List<LogRequest> logs = logsToRead(context, ended, restarted);
    return logs.isEmpty()
        ? List.of()
        : List.of(
            new FollowUp.ReadLastStep(trigger, logs),
            new FollowUp.DeferUntil(context.now().plus(LogDiagnosis.MAX_WAIT)));
  }

  /** A replica that restarts alone is judged by its own steps, so the ended ones are read too. */
  private static List<LogRequest> logsToRead(
      PlanContext context, List<Replica> ended, List<LogRequest> restarted) {
    Stream<ObservedPod> sources =
        JobProgress.sourceAmong(context, context.currentPods())
            .map(Stream::of)
            .orElseGet(() -> likelySources(context));
    Stream<ObservedPod> endedPods =
        ended.stream().limit(MAX_ENDED_PODS).flatMap(replica -> context.podOf(replica).stream());
    Map<String, LogRequest> byPod = new LinkedHashMap<>();
    restarted.stream().limit(MAX_ENDED_PODS).forEach(log -> byPod.put(log.uid(), log));
    Stream.concat(sources, endedPods)
        .filter(pod -> !pod.gone() && !context.observed().nodes().down().containsKey(pod.node()))
        .flatMap(pod -> mainLogOf(context, pod).stream())
        .forEach(log -> byPod.putIfAbsent(log.uid(), log));
    return List.copyOf(byPod.values());
  }

  /** The lead, and the last training replica. */
  private static Stream<ObservedPod> likelySources(PlanContext context) {
    List<Replica> training =
        context.workload().replicas().stream().filter(context::trains).toList();
    return Stream.concat(
            training.stream().filter(context.workload()::isLead),
            training.stream().skip(Math.max(0, training.size() - 1)))
        .flatMap(replica -> context.podOf(replica).stream());
  }

  private static Optional<LogRequest> mainLogOf(PlanContext context, ObservedPod pod) {
    Optional<Container> main =
        context
            .roleOf(pod.replica())
            .flatMap(role -> pod.state().container(role.template().mainContainer()));
    return main.filter(
            each -> context.trains(pod.replica()) && (each.running() || each.ended() != null))
        .map(each -> LogRequest.current(pod, each));
  }
}
