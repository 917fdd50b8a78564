package io.coxswain.plan.failure;

import io.coxswain.model.Job;
import io.coxswain.model.Setting;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.plan.status.StateResolver;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code lost-node-timeout}: when to give up on the pods of a node that is down or gone.
 *
 * <p>A forced delete removes only a pod's record. If the node is merely cut off, the old process
 * trains on and writes to the same checkpoints as its replacement. So {@code auto} forces a pod
 * only when its process is known to be off, or cannot take another step.
 */
public final class LostNodePolicy {
  /** How long a node may take to come back, and a process without peers to finish a checkpoint. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** A node that was never seen may be so new that the watch has yet to show it. */
  private static final Duration NEW_NODE = Duration.ofMinutes(1);

  private LostNodePolicy() {}

  /**
   * A node that does not exist leaves no time behind, so the job stores when it was first missed.
   */
  public static void noteMissing(PlanContext context) {
    Map<String, Instant> missing = new HashMap<>();
    for (ObservedPod pod : context.children().pods()) {
      if (!pod.gone()
          && (!pod.state().phase().isFinal() || pod.isDeleting())
          && context.observed().nodes().isMissing(pod.node())) {
        missing.put(
            pod.node(), context.journal().missingNodes().getOrDefault(pod.node(), context.now()));
      }
    }
    context.journal().noteMissingNodes(missing);
  }

  /** Since when a pod's node has been not Ready, or gone. */
  public static Optional<Instant> downSince(PlanContext context, ObservedPod pod) {
    return Optional.ofNullable(
        context
            .observed()
            .nodes()
            .down()
            .getOrDefault(pod.node(), context.journal().missingNodes().get(pod.node())));
  }

  /** Since when a pod's node has been down, if that is long enough to call the pod lost. */
  static Optional<Instant> lostSince(PlanContext context, ObservedPod pod) {
    Instant since = downSince(context, pod).orElse(null);
    if (since == null || pod.gone()) {
      return Optional.empty();
    }
    Optional<Duration> timeout = context.job().setting(Setting.LOST_NODE_TIMEOUT);
    boolean lost;
    if (timeout.isPresent()) {
      lost =
          isDue(
              context,
              pod,
              afterToleration(context, pod, since, timeout.get()),
              "be removed by force");
    } else if (isOff(context, pod, since)) {
      lost = true;
    } else if (context.job().isInGang(pod.replica())) {
      // The gang restarts, which stops the peers. Only that makes it safe to force the pod later.
      lost = isDue(context, pod, afterToleration(context, pod, since, PATIENCE), "count as lost");
    } else {
      lost = isDue(context, pod, Optional.empty(), "");
    }
    return lost ? Optional.of(since) : Optional.empty();
  }

  /** Whether a retired pod is deleted without waiting for its kubelet. */
  public static boolean mayForce(PlanContext context, ObservedPod pod, boolean hadPeers) {
    Instant since = downSince(context, pod).orElse(null);
    if (since == null) {
      return false;
    }
    if (context.job().setting(Setting.LOST_NODE_TIMEOUT).isPresent()) {
      return lostSince(context, pod).isPresent();
    }
    if (isOff(context, pod, since) || StateResolver.hasStopped(context.job(), pod)) {
      return true;
    }
    if (!hadPeers
        || !context.job().isInGang(pod.replica())
        || pod.incarnation().attempt() == context.journal().attempt()) {
      return isDue(context, pod, Optional.empty(), "");
    }
    Optional<Instant> stopped = context.journal().peersStoppedAt();
    if (stopped.isEmpty()) {
      explain(
          context,
          pod,
          "the pod will be removed by force "
              + Durations.format(PATIENCE)
              + " after its peers have stopped");
      return false;
    }
    Optional<Instant> due =
        afterToleration(context, pod, since, Duration.ZERO)
            .map(tolerated -> Collections.max(List.of(tolerated, stopped.get().plus(PATIENCE))));
    return isDue(context, pod, due, "be removed by force");
  }

  /**
   * Whether the last attempt's pods on lost nodes had a peer elsewhere. If all were cut off
   * together, they could still be training. It also stores since when no such peer has run.
   */
  public static boolean notePeers(PlanContext context) {
    RecoveryStatusBuilder journal = context.journal();
    List<ObservedPod> running =
        context.children().retiredPods().stream()
            .filter(
                pod ->
                    pod.incarnation().attempt() < journal.attempt()
                        && !StateResolver.hasStopped(context.job(), pod))
            .toList();
    List<ObservedPod> cutOff =
        running.stream().filter(pod -> downSince(context, pod).isPresent()).toList();
    long training =
        cutOff.stream()
            .map(ObservedPod::replica)
            .filter(context.job().workload().dependencies()::trains)
            .count();
    boolean hadPeers = training > 0 && training < journal.previousSize();
    boolean stopped = hadPeers && cutOff.size() == running.size();
    journal.notePeersStoppedAt(stopped ? journal.peersStoppedAt().orElse(context.now()) : null);
    return hadPeers;
  }

  private static boolean isOff(PlanContext context, ObservedPod pod, Instant since) {
    NodeHealth nodes = context.observed().nodes();
    if (!nodes.isMissing(pod.node())) {
      return nodes.isFenced(pod.node());
    }
    if (context.reached(since.plus(NEW_NODE))) {
      return true;
    }
    explain(
        context,
        pod,
        "the pod will be removed by force unless the node appears within "
            + Durations.format(NEW_NODE));
    return false;
  }

  /** Whether the time to give up on a pod has come. If not, the job says what it waits for. */
  private static boolean isDue(
      PlanContext context, ObservedPod pod, Optional<Instant> due, String fate) {
    boolean partition = context.observed().nodes().suggestPartition();
    if (!partition && due.filter(context::reached).isPresent()) {
      return true;
    }
    if (!partition && due.isPresent()) {
      explain(
          context,
          pod,
          "the pod will " + fate + " at " + due.get().truncatedTo(ChronoUnit.SECONDS));
    } else if (!pod.state().phase().isFinal()
        && !context.observed().nodes().isMissing(pod.node())) {
      context.awaitNode(pod.node());
      String why =
          partition
              ? "most nodes are down, which suggests a network partition, so nothing is forced"
              : "its process may still be running, so the job waits for it without limit";
      explain(
          context,
          pod,
          why + ". Once the machine is off, release the job with: " + release(context.job(), pod));
    } else {
      explain(context, pod, "the job waits for it without limit");
    }
    return false;
  }

  /**
   * Only {@code auto} acts on the taint itself, so the other values are given the direct way. With
   * NoExecute, Kubernetes would evict the pod by name, and could hit its replacement.
   */
  private static String release(Job job, ObservedPod pod) {
    return job.setting(Setting.LOST_NODE_TIMEOUT).isEmpty()
        ? "kubectl taint node %s %s=nodeshutdown:NoSchedule"
            .formatted(pod.node(), NodeHealth.OUT_OF_SERVICE)
        : "kubectl delete pod %s -n %s --force".formatted(pod.name(), job.id().namespace());
  }

  private static void explain(PlanContext context, ObservedPod pod, String outlook) {
    if (!pod.state().phase().isFinal()) {
      context.blockedBy(
          Obstacle.LOST_NODE,
          () ->
              "Node %s of pod %s is lost (not Ready, or gone); %s"
                  .formatted(pod.node(), pod.name(), outlook));
    }
  }

  /** A longer toleration in the user's template wins over a timeout. */
  private static Optional<Instant> afterToleration(
      PlanContext context, ObservedPod pod, Instant since, Duration timeout) {
    Duration toleration =
        context
            .job()
            .workload()
            .role(pod.replica().role())
            .map(role -> role.template().toleration())
            .orElse(Duration.ZERO);
    return Durations.after(since, Durations.max(timeout, toleration));
  }
}
