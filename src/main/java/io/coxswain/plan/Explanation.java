package io.coxswain.plan;

import static java.util.stream.Collectors.joining;

import io.coxswain.job.Job;
import io.coxswain.job.Ledger;
import io.coxswain.job.Notice;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.Problem;
import io.coxswain.job.Replica;
import io.coxswain.job.State;
import io.coxswain.job.Words;
import io.coxswain.job.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Says why a job is in its state. The words change only when the cause does. */
final class Explanation {
  private static final int PROBLEMS_SHOWN = 5;

  private Explanation() {}

  static String ofProblems(Job job) {
    List<Problem> problems = job.spec().problems();
    String more =
        problems.size() > PROBLEMS_SHOWN
            ? ". And " + (problems.size() - PROBLEMS_SHOWN) + " more"
            : "";
    return "The job is invalid. "
        + problems.stream().limit(PROBLEMS_SHOWN).map(Problem::toString).collect(joining(". "))
        + more;
  }

  static String of(Pass pass, State state) {
    if (!pass.job().isValid()) {
      return ofProblems(pass.job())
          + ". Until this is fixed, its pods are left alone and none is replaced";
    }
    noteTrouble(pass);
    Optional<String> obstacle = pass.worstObstacle();
    if (state == State.RESTARTING) {
      return causeOfRestart(pass) + obstacle.map(why -> ". " + why).orElse("");
    }
    return obstacle.orElseGet(() -> progress(pass));
  }

  /**
   * Reports the first pod in trouble, and relays it as an event when the status first tells of it.
   */
  private static void noteTrouble(Pass pass) {
    for (Pod pod : pass.children().livePods()) {
      String reason = Troubles.remarkOn(pod).map(PodState.Remark::reason).orElse(null);
      if (reason != null && !pass.isBlockedByWorseThan(Obstacle.POD_TROUBLE)) {
        String said = pass.job().status().cause();
        String trouble = Troubles.stillAsSaid(pod, said).or(() -> Troubles.of(pod)).orElseThrow();
        pass.blockedBy(Obstacle.POD_TROUBLE, () -> trouble);
        if (!said.contains(reason) && !said.contains(trouble)) {
          pass.tell(Notice.warning(reason, trouble));
        }
        return;
      }
    }
  }

  private static String causeOfRestart(Pass pass) {
    Replica replica = Progress.restarting(pass).orElseThrow();
    String pod = pass.job().id().nameOf(replica);
    boolean alone = pass.journal().delayOf(replica).isPresent();
    List<Ledger.Restart> newestFirst = new ArrayList<>(pass.journal().history());
    Collections.reverse(newestFirst);
    return newestFirst.stream()
        .filter(
            restart ->
                alone ? restart.pod().equals(pod) : restart.attempt() < pass.journal().attempt())
        .findFirst()
        .or(() -> newestFirst.stream().findFirst())
        .map(Ledger.Restart::cause)
        .orElse("Pod " + pod + " is being replaced");
  }

  private static String progress(Pass pass) {
    Workload workload = pass.job().workload();
    Journal journal = pass.journal();
    long running = pass.children().livePods().stream().filter(Progress::isRunning).count();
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
      Optional<Pod> pod = pass.children().podOf(replica);
      String name = pass.job().id().nameOf(replica);
      if (journal.failed().contains(replica)) {
        return text.append("; pod ")
            .append(name)
            .append(" failed, and is replaced only if you delete it")
            .toString();
      }
      if (!journal.hasEnded(replica) && pod.filter(Progress::isRunning).isEmpty()) {
        return text.append("; pod ")
            .append(name)
            .append(' ')
            .append(pod.map(Troubles::stepOf).orElse("is being created"))
            .toString();
      }
    }
    return text.toString();
  }
}
