package io.coxswain.plan.status;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.Job;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.Replica;
import io.coxswain.model.SpecProblem;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Says why a job is in its state. The words change only when the cause does. */
public final class StateReason {
  private static final int PROBLEMS_SHOWN = 5;

  private StateReason() {}

  public static String ofProblems(Job job) {
    List<SpecProblem> problems = job.spec().problems();
    String more =
        problems.size() > PROBLEMS_SHOWN
            ? ". And " + (problems.size() - PROBLEMS_SHOWN) + " more"
            : "";
    return "The job is invalid. "
        + problems.stream().limit(PROBLEMS_SHOWN).map(SpecProblem::toString).collect(joining(". "))
        + more;
  }

  public static String of(PlanContext context, JobState state) {
    if (!context.job().isValid()) {
      return ofProblems(context.job())
          + ". Until this is fixed, its pods are left alone and none is replaced";
    }
    noteTrouble(context);
    Optional<String> obstacle = context.worstObstacle();
    if (state == JobState.RESTARTING) {
      return causeOfRestart(context) + obstacle.map(why -> ". " + why).orElse("");
    }
    return obstacle.orElseGet(() -> progress(context));
  }

  /**
   * Reports the first pod in trouble, and relays it as an event when the status first tells of it.
   */
  private static void noteTrouble(PlanContext context) {
    for (ObservedPod pod : context.children().livePods()) {
      String reason = PodWaitingReason.remarkOn(pod).map(PodState.Diagnostic::reason).orElse(null);
      if (reason != null && !context.isBlockedByWorseThan(Obstacle.POD_TROUBLE)) {
        String said = context.job().status().cause();
        String trouble =
            PodWaitingReason.stillAsSaid(pod, said)
                .or(() -> PodWaitingReason.of(pod))
                .orElseThrow();
        context.blockedBy(Obstacle.POD_TROUBLE, () -> trouble);
        if (!said.contains(reason) && !said.contains(trouble)) {
          context.tell(KubernetesEvent.warning(reason, trouble));
        }
        return;
      }
    }
  }

  private static String causeOfRestart(PlanContext context) {
    Replica replica = StateResolver.restarting(context).orElseThrow();
    String pod = context.job().id().nameOf(replica);
    boolean alone = context.journal().delayOf(replica).isPresent();
    List<RecoveryStatus.Restart> newestFirst = new ArrayList<>(context.journal().history());
    Collections.reverse(newestFirst);
    return newestFirst.stream()
        .filter(
            restart ->
                alone ? restart.pod().equals(pod) : restart.attempt() < context.journal().attempt())
        .findFirst()
        .or(() -> newestFirst.stream().findFirst())
        .map(RecoveryStatus.Restart::cause)
        .orElse("Pod " + pod + " is being replaced");
  }

  private static String progress(PlanContext context) {
    Workload workload = context.job().workload();
    RecoveryStatusBuilder journal = context.journal();
    long running = context.children().livePods().stream().filter(StateResolver::isRunning).count();
    StringBuilder text =
        new StringBuilder()
            .append(running)
            .append(" of ")
            .append(Words.count(workload.size(), "replica"))
            .append(" running");
    int succeeded = workload.roles().stream().mapToInt(journal.succeeded()::count).sum();
    if (succeeded > 0) {
      text.append(", ").append(succeeded).append(" succeeded");
    }
    for (Replica replica : workload.replicas()) {
      Optional<ObservedPod> pod = context.children().podOf(replica);
      String name = context.job().id().nameOf(replica);
      if (journal.failed().contains(replica)) {
        return text.append("; pod ")
            .append(name)
            .append(" failed, and is replaced only if you delete it")
            .toString();
      }
      if (!journal.hasEnded(replica) && pod.filter(StateResolver::isRunning).isEmpty()) {
        return text.append("; pod ")
            .append(name)
            .append(' ')
            .append(pod.map(PodWaitingReason::stepOf).orElse("is being created"))
            .toString();
      }
    }
    return text.toString();
  }
}
