package io.coxswain.plan.reason;

import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.Job;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The job waits for a pod whose node is not Ready, or is gone.
 *
 * @param outlook the end of the sentence, which says what will happen next
 * @param needsRelease the wait ends only when somebody confirms that the node is off
 */
public record LostNodeReason(PodLocation pod, String outlook, boolean needsRelease)
    implements PendingReason {

  public static LostNodeReason countsAsLostAt(PodLocation pod, Instant time) {
    return new LostNodeReason(pod, "the pod will count as lost at " + inSeconds(time), false);
  }

  public static LostNodeReason forcedAt(PodLocation pod, Instant time) {
    return new LostNodeReason(pod, "the pod will be removed by force at " + inSeconds(time), false);
  }

  public static LostNodeReason forcedAfterPeersStop(PodLocation pod, Duration delay) {
    return new LostNodeReason(
        pod,
        "the pod will be removed by force "
            + Durations.format(delay)
            + " after its peers have stopped",
        false);
  }

  public static LostNodeReason forcedUnlessNodeAppears(PodLocation pod, Duration within) {
    return new LostNodeReason(
        pod,
        "the pod will be removed by force unless the node appears within "
            + Durations.format(within),
        false);
  }

  public static LostNodeReason unlimited(PodLocation pod) {
    return new LostNodeReason(pod, "the job waits for it without limit", false);
  }

  /**
   * The pod's process may still be running, so the sentence gives the command that ends the wait.
   */
  public static LostNodeReason untilReleased(Job job, PodLocation pod, boolean partition) {
    String why =
        partition
            ? "most nodes are down, which suggests a network partition, so nothing is forced"
            : "its process may still be running, so the job waits for it without limit";
    return new LostNodeReason(
        pod,
        why + ". Once the machine is off, release the job with: " + releaseCommand(job, pod),
        true);
  }

  @Override
  public Priority priority() {
    return Priority.LOST_NODE;
  }

  @Override
  public ReasonCode code() {
    return ReasonCode.NODE_NOT_READY;
  }

  @Override
  public String message() {
    return "Node %s of pod %s is lost (not Ready, or gone); %s"
        .formatted(pod.node(), pod.name(), outlook);
  }

  /**
   * Only {@code lost-node-timeout: auto} reacts to the out-of-service taint, so with any other
   * value the user deletes the pod. The taint's effect is NoSchedule, because with NoExecute
   * Kubernetes would evict the pod by name and could hit its replacement.
   */
  private static String releaseCommand(Job job, PodLocation pod) {
    return job.setting(Setting.LOST_NODE_TIMEOUT).isEmpty()
        ? "kubectl taint node %s %s=nodeshutdown:NoSchedule"
            .formatted(pod.node(), NodeHealth.OUT_OF_SERVICE)
        : "kubectl delete pod %s -n %s --force".formatted(pod.name(), job.id().namespace());
  }

  private static Instant inSeconds(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
