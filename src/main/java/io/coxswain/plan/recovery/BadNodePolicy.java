package io.coxswain.plan.recovery;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.BadNodes;
import io.coxswain.model.status.BadNodes.NodeFailure;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.PodExit;
import io.coxswain.plan.reason.FailureReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Implements {@code avoid-node-after}: counts the failures that began on each node, and picks the
 * nodes that the job's new pods avoid. It uses no other job's evidence.
 */
public final class BadNodePolicy {
  private static final int MAX_ENTRIES = 64;
  private static final int MAX_LATER_EXITS = 4;

  /** A faulty machine can cause these, so replicas on two nodes can have them independently. */
  private static final Set<ReasonCode> HARDWARE_ERRORS =
      Set.of(
          ReasonCode.DEVICE_FAULT,
          ReasonCode.CUDA_ERROR,
          ReasonCode.NCCL_ERROR,
          ReasonCode.KILLED_BY_SIGNAL);

  private BadNodePolicy() {}

  /** Adds the failures behind the restarts of this pass, and updates the nodes to avoid. */
  public static PlanContext record(PlanContext context, Classification classification) {
    List<NodeFailure> failures = new ArrayList<>(context.recovery().badNodesOrNone().failures());
    List<Restart> restarts = newRestarts(context);
    for (Restart restart : restarts) {
      if (beganOnItsNode(restart) && !cameOnOtherNodesToo(restart, restarts, classification)) {
        count(failures, restart, 1);
      }
    }
    PlanContext counted = store(context, failures);
    return lastGangRestart(context)
        .filter(
            restart ->
                laterExits(context, restart).anyMatch(exit -> hasError(context, exit, restart)))
        .map(restart -> withdraw(counted, restart))
        .orElse(counted);
  }

  /** The logs that show whether the peers in {@link #laterExits} had the same error. */
  public static List<FollowUp> logsToRead(PlanContext context) {
    return lastGangRestart(context).stream()
        .flatMap(restart -> laterExits(context, restart))
        .flatMap(exit -> Stream.ofNullable(exit.log()))
        .filter(log -> context.observed().logs().diagnosisOf(log).isEmpty())
        .<FollowUp>map(FollowUp.DiagnoseLog::new)
        .toList();
  }

  private static Optional<Restart> lastGangRestart(PlanContext context) {
    return context.recovery().history().stream()
        .reduce((earlier, later) -> later)
        .filter(restart -> restart.attempt() == context.attempt().number() - 1)
        .filter(restart -> beganOnItsNode(restart) && restart.reason() != ReasonCode.DEVICE_FAULT);
  }

  /**
   * A restart in place begins with the first failure that is reported. These are some of the peers
   * on other nodes that failed by themselves before they could be stopped.
   */
  private static Stream<PodExit> laterExits(PlanContext context, Restart restart) {
    return context.children().pods().stream()
        .filter(pod -> pod.wrapper() != null && pod.incarnation().attempt() == restart.attempt())
        .filter(pod -> !pod.node().equals(restart.node()) && !pod.isDeleting())
        .flatMap(
            pod -> context.roleOf(pod.replica()).flatMap(role -> PodExit.of(role, pod)).stream())
        .filter(exit -> !exit.success() && !Objects.equals(exit.code(), WrapperState.STOPPED_CODE))
        .limit(MAX_LATER_EXITS);
  }

  private static boolean hasError(PlanContext context, PodExit exit, Restart restart) {
    LogDiagnosis log =
        Optional.ofNullable(exit.log())
            .flatMap(context.observed().logs()::diagnosisOf)
            .orElse(null);
    return log != null
        && !log.pending()
        && exit.reason() instanceof FailureReason.Failed failed
        && failed.withError(log.error()).inShort().summary().equals(restart.error());
  }

  /** Takes back a failure that has turned out not to be its node's. A second call does nothing. */
  static PlanContext withdraw(PlanContext context, Restart restart) {
    List<NodeFailure> failures = new ArrayList<>(context.recovery().badNodesOrNone().failures());
    if (failures.stream()
        .anyMatch(each -> each.includes(restart) && each.attempt() == restart.attempt())) {
      count(failures, restart, -1);
    }
    return store(context, failures);
  }

  private static List<Restart> newRestarts(PlanContext context) {
    RecoveryStatus stored = context.job().status().recovery();
    RecoveryStatus next = context.recovery();
    int added =
        next.replacements()
            - stored.replacements()
            + next.containerExits()
            - stored.containerExits();
    return next.history()
        .subList(Math.max(0, next.history().size() - added), next.history().size());
  }

  /** The pod that a stall names is only the one that last showed life. */
  private static boolean beganOnItsNode(Restart restart) {
    ReasonCode reason = requireNonNullElse(restart.reason(), ReasonCode.UNKNOWN);
    return restart.charged()
        && !restart.node().isEmpty()
        && !restart.error().isEmpty()
        && !reason.blamesPeer()
        && reason != ReasonCode.STALLED;
  }

  /** When several nodes have one error at once, it is chance which of them is named first. */
  private static boolean cameOnOtherNodesToo(
      Restart restart, List<Restart> restarts, Classification classification) {
    Stream<String> ofPods =
        classification.failed().stream()
            .filter(result -> result.errorSummary().equals(restart.error()))
            .map(result -> result.pod().node());
    Stream<String> ofContainers =
        restarts.stream().filter(other -> other.error().equals(restart.error())).map(Restart::node);
    return restart.reason() != ReasonCode.DEVICE_FAULT
        && Stream.concat(ofPods, ofContainers).anyMatch(node -> !node.equals(restart.node()));
  }

  private static void count(List<NodeFailure> failures, Restart restart, int change) {
    int count =
        change
            + failures.stream()
                .filter(each -> each.includes(restart))
                .mapToInt(NodeFailure::count)
                .sum();
    failures.removeIf(each -> each.includes(restart));
    if (count > 0) {
      int attempt = change > 0 ? restart.attempt() : Math.max(0, restart.attempt() - 1);
      failures.add(
          new NodeFailure(
              restart.node(), restart.pod(), restart.reason(), restart.error(), count, attempt));
    }
  }

  private static PlanContext store(PlanContext context, List<NodeFailure> failures) {
    List<String> before = context.recovery().avoidedNodes();
    while (failures.size() > MAX_ENTRIES) {
      failures.remove(
          failures.stream()
              .filter(each -> !before.contains(each.node()))
              .findFirst()
              .orElse(failures.get(0)));
    }
    BadNodes next = new BadNodes(nodesToAvoid(context, failures), List.copyOf(failures));
    return next.equals(context.recovery().badNodesOrNone())
        ? context
        : context.update(status -> status.setBadNodes(next));
  }

  private static List<String> nodesToAvoid(PlanContext context, List<NodeFailure> failures) {
    OptionalInt limit = context.job().setting(Setting.AVOID_NODE_AFTER);
    if (limit.isEmpty() || failures.isEmpty()) {
      return List.of();
    }
    Map<String, Long> counts = new TreeMap<>();
    for (NodeFailure failure : failures) {
      if (!followsTheJob(failure, failures)) {
        long count =
            failure.reason() == ReasonCode.DEVICE_FAULT ? limit.getAsInt() : failure.count();
        counts.merge(failure.node(), count, Long::sum);
      }
    }
    counts.values().removeIf(count -> count < limit.getAsInt());
    return List.copyOf(counts.keySet());
  }

  /**
   * An error that a replica takes with it to another node is no node's fault. In a large cluster
   * two devices can fail in a row, so a device fault must have come on a third node too.
   */
  private static boolean followsTheJob(NodeFailure failure, List<NodeFailure> failures) {
    boolean mayBeHardware = failure.reason() != null && HARDWARE_ERRORS.contains(failure.reason());
    long nodes =
        failures.stream()
            .filter(other -> other.error().equals(failure.error()))
            .filter(other -> !mayBeHardware || other.pod().equals(failure.pod()))
            .map(NodeFailure::node)
            .distinct()
            .count();
    return nodes > (failure.reason() == ReasonCode.DEVICE_FAULT ? 2 : 1);
  }
}
