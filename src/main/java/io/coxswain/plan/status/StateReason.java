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

  public static String of(PlanContext pass, JobState state) {
    if (!pass.job().isValid()) {
      return ofProblems(pass.job())
          + ". Until this is fixed, its pods are left alone and none is replaced";
    }
    noteTrouble(pass);
    Optional<String> obstacle = pass.worstObstacle();
    if (state == JobState.RESTARTING) {
      return causeOfRestart(pass) + obstacle.map(why -> ". " + why).orElse("");
    }
    return obstacle.orElseGet(() -> progress(pass));
  }

  /**
   * Reports the first pod in trouble, and relays it as an event when the status first tells of it.
   */
  private static void noteTrouble(PlanContext pass) {
    for (ObservedPod pod : pass.children().livePods()) {
      String reason = PodWaitingReason.remarkOn(pod).map(PodState.Remark::reason).orElse(null);
      if (reason != null && !pass.isBlockedByWorseThan(Obstacle.POD_TROUBLE)) {
        String said = pass.job().status().cause();
        String trouble =
            PodWaitingReason.stillAsSaid(pod, said)
                .or(() -> PodWaitingReason.of(pod))
                .orElseThrow();
        pass.blockedBy(Obstacle.POD_TROUBLE, () -> trouble);
        if (!said.contains(reason) && !said.contains(trouble)) {
          pass.tell(KubernetesEvent.warning(reason, trouble));
        }
        return;
      }
    }
  }

  private static String causeOfRestart(PlanContext pass) {
    Replica replica = StateResolver.restarting(pass).orElseThrow();
    String pod = pass.job().id().nameOf(replica);
    boolean alone = pass.journal().delayOf(replica).isPresent();
    List<RecoveryStatus.Restart> newestFirst = new ArrayList<>(pass.journal().history());
    Collections.reverse(newestFirst);
    return newestFirst.stream()
        .filter(
            restart ->
                alone ? restart.pod().equals(pod) : restart.attempt() < pass.journal().attempt())
        .findFirst()
        .or(() -> newestFirst.stream().findFirst())
        .map(RecoveryStatus.Restart::cause)
        .orElse("Pod " + pod + " is being replaced");
  }

  private static String progress(PlanContext pass) {
    Workload workload = pass.job().workload();
    RecoveryStatusBuilder journal = pass.journal();
    long running = pass.children().livePods().stream().filter(StateResolver::isRunning).count();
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
      Optional<ObservedPod> pod = pass.children().podOf(replica);
      String name = pass.job().id().nameOf(replica);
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
