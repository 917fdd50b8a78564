package io.coxswain.plan.status;

import static java.util.Comparator.comparing;

import io.coxswain.model.Replica;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.VictimPolicy;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.PodWaitingReason;
import io.coxswain.plan.reason.ProgressReason;
import io.coxswain.plan.reason.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the reason that an unfinished job's status shows. It changes only when the cause does.
 */
public final class StateReason {
  /** How long a running job goes on showing its last restart. */
  private static final Duration RECENT = Duration.ofMinutes(10);

  private StateReason() {}

  /** The most important of the things that a job waits for. Of equals, it is the first. */
  public static Optional<PendingReason> mostImportant(List<FollowUp> followUps) {
    return FollowUp.select(followUps, FollowUp.Pending.class)
        .map(FollowUp.Pending::reason)
        .min(comparing(PendingReason::priority));
  }

  /** What a job that goes on waits for, including what Kubernetes reports about its pods. */
  public static Optional<PendingReason> pending(PlanContext context, List<FollowUp> followUps) {
    String storedCause = context.job().status().cause();
    Stream<PendingReason> firstWaitingPod =
        context.livePods().stream()
            .flatMap(pod -> PodWaitingReason.of(pod).stream())
            .limit(1)
            .map(reason -> reason.keepingPullBackOffOf(storedCause));
    return Stream.concat(mostImportant(followUps).stream(), firstWaitingPod)
        .min(comparing(PendingReason::priority));
  }

  public static Reason of(PlanContext context, JobState state, @Nullable PendingReason pending) {
    if (state == JobState.SUSPENDED) {
      return new ProgressReason.Suspended(!context.retiredPods().isEmpty(), pending);
    }
    if (!context.job().isValid()) {
      return new ProgressReason.InvalidEdit(context.job().spec().problems());
    }
    if (state == JobState.RESTARTING) {
      return new ProgressReason.Restarting(causeOfRestart(context), pending);
    }
    Reason present = pending == null ? progress(context) : pending;
    return restartToShow(context, state)
        .<Reason>map(restart -> new ProgressReason.AfterRestart(present, restart.cause()))
        .orElse(present);
  }

  /** Asks for another pass when the last restart is no longer recent. */
  public static List<FollowUp> followUps(PlanContext context, JobState state) {
    return restartToShow(context, state)
        .<FollowUp>map(restart -> new FollowUp.RequeueAt(restart.time().plus(RECENT)))
        .stream()
        .toList();
  }

  /**
   * A job in a crash loop is Running most of the time, and always if its kubelet does the
   * restarting. Without this it would look healthy.
   */
  private static Optional<Restart> restartToShow(PlanContext context, JobState state) {
    List<Restart> history = context.recovery().history();
    if (history.isEmpty() || (state != JobState.RUNNING && state != JobState.PENDING)) {
      return Optional.empty();
    }
    Restart last = history.get(history.size() - 1);
    Instant since = last.time().minus(VictimPolicy.SAME_FAILURE);
    Restart likeliestCause =
        history.stream()
            .filter(each -> last.isByKubelet() && each.isByKubelet() && each.time().isAfter(since))
            .filter(each -> each.reason() == null || !each.reason().blamesPeer())
            .reduce((earlier, later) -> later)
            .orElse(last);
    return Optional.of(likeliestCause)
        .filter(restart -> restart.isByKubelet() || restart.repeats() > 0)
        .filter(restart -> !context.hasPassed(restart.time().plus(RECENT)));
  }

  private static Reason causeOfRestart(PlanContext context) {
    Replica replica = StateResolver.firstRestartingReplica(context).orElseThrow();
    String pod = context.job().id().nameOf(replica);
    boolean alone = context.attempt().historyOf(replica).delay() != null;
    List<Restart> newestFirst = new ArrayList<>(context.recovery().history());
    newestFirst.removeIf(Restart::isByKubelet);
    Collections.reverse(newestFirst);
    return newestFirst.stream()
        .filter(
            restart ->
                alone ? restart.pod().equals(pod) : restart.attempt() < context.attempt().number())
        .findFirst()
        .or(() -> newestFirst.stream().findFirst())
        .map(restart -> Reason.stored(restart.reason(), restart.cause()))
        .orElseGet(() -> new ProgressReason.Replacing(pod));
  }

  /** The counts, with the first replica that is neither running nor done. */
  private static Reason progress(PlanContext context) {

    Workload workload = context.workload();
    AttemptStatus attempt = context.attempt();
    ProgressReason.Running running =
        new ProgressReason.Running(
            context.livePods().stream().filter(ObservedPod::isRunning).count(),
            workload.size(),
            workload.roles().stream().mapToInt(attempt.succeeded()::count).sum());
    for (Replica replica : workload.replicas()) {
      ObservedPod pod = context.podOf(replica).orElse(null);
      if (attempt.failed().contains(replica)) {
        return new ProgressReason.FailureTolerated(running, context.job().id().nameOf(replica));
      }
      if (!attempt.hasEnded(replica) && (pod == null || !pod.isRunning())) {
        return new ProgressReason.Starting(running, context.job().id().nameOf(replica), pod);
      }
    }
    return running;
  }
}
