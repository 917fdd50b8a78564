package io.coxswain.plan;

import io.coxswain.job.Durations;
import io.coxswain.job.Job;
import io.coxswain.job.Pod;
import io.coxswain.job.Setting;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** {@code lost-node-timeout}: when to give up on the pods of a node that is down or gone. */
final class LostNodes {
  private LostNodes() {}

  /**
   * A node that does not exist leaves no time behind, so the job stores when it was first missed.
   */
  static void noteMissing(Pass pass) {
    Map<String, Instant> missing = new HashMap<>();
    for (Pod pod : pass.children().pods()) {
      if (!pod.gone()
          && (!pod.state().phase().isFinal() || pod.isDeleting())
          && pass.seen().nodes().isMissing(pod.node())) {
        missing.put(pod.node(), pass.journal().missingNodes().getOrDefault(pod.node(), pass.now()));
      }
    }
    pass.journal().noteMissingNodes(missing);
  }

  /** Since when a pod's node has been not Ready, or gone. */
  static Optional<Instant> downSince(Pass pass, Pod pod) {
    return Optional.ofNullable(
        pass.seen()
            .nodes()
            .down()
            .getOrDefault(pod.node(), pass.journal().missingNodes().get(pod.node())));
  }

  /** Since when a pod's node has been down, if that is long enough to act on. */
  static Optional<Instant> lostSince(Pass pass, Pod pod) {
    Instant since = downSince(pass, pod).orElse(null);
    if (since == null || pod.gone()) {
      return Optional.empty();
    }
    Optional<Instant> due = Durations.after(since, patienceWith(pass.job(), pod));
    boolean partition = pass.seen().nodes().suggestPartition();
    if (!partition && due.filter(pass::reached).isPresent()) {
      return Optional.of(since);
    }
    if (!pod.state().phase().isFinal()) {
      String outlook =
          partition
              ? "most nodes are down, which suggests a network partition, so nothing is forced"
              : due.map(
                      time ->
                          "the pod will be removed by force at "
                              + time.truncatedTo(ChronoUnit.SECONDS))
                  .orElse("the job waits for it without limit");
      pass.blockedBy(
          Obstacle.LOST_NODE,
          () ->
              "Node %s of pod %s is lost (not Ready, or gone); %s"
                  .formatted(pod.node(), pod.name(), outlook));
    }
    return Optional.empty();
  }

  private static Duration patienceWith(Job job, Pod pod) {
    Duration toleration =
        job.workload()
            .role(pod.replica().role())
            .map(role -> role.template().toleration())
            .orElse(Duration.ZERO);
    return Durations.max(job.setting(Setting.LOST_NODE_TIMEOUT), toleration);
  }
}
