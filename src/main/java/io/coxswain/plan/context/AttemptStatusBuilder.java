package io.coxswain.plan.context;

import io.coxswain.model.Replica;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the next version of an {@link AttemptStatus}. It has no queries, so no policy reads it.
 */
public final class AttemptStatusBuilder {
  private int number;
  private @Nullable Instant startTime;
  private ReplicaIndexSet requested;
  private ReplicaIndexSet launched;
  private ReplicaIndexSet ran;
  private boolean underWay;
  private ReplicaIndexSet succeeded;
  private ReplicaIndexSet failed;
  private Map<String, ReplicaHistory> replaced;
  private final Map<String, ReplicaHistory> newlyReplaced = new HashMap<>();
  private @Nullable RetryDelay delay;
  private boolean refundable;
  private @Nullable HeldFailure held;
  private int quickFailures;
  private @Nullable Instant decidedAt;
  private int previousSize;
  private String lateRestart;

  AttemptStatusBuilder(AttemptStatus from) {
    number = from.number();
    startTime = from.startTime();
    requested = from.requested();
    launched = from.launched();
    ran = from.ran();
    underWay = from.underWay();
    succeeded = from.succeeded();
    failed = from.failed();
    replaced = from.replaced();
    delay = from.delay();
    refundable = from.refundable();
    held = from.held();
    quickFailures = from.quickFailures();
    decidedAt = from.decidedAt();
    previousSize = from.previousSize();
    lateRestart = from.lateRestart();
  }

  public void recordRequest(Replica replica) {
    requested = requested.with(replica);
  }

  public void recordLaunch(Replica replica) {
    requested = requested.without(replica);
    launched = launched.with(replica);
  }

  void recordPod(ObservedPod pod, Instant now) {
    recordLaunch(pod.replica());
    if (pod.hasRun()) {
      ran = ran.with(pod.replica());
    }
    // Creation times are cut to whole seconds. Rounding up keeps a timeout from firing early.
    Instant created = Collections.min(List.of(pod.lastCommandOrCreation().plusSeconds(1), now));
    if (startTime == null || created.isBefore(startTime)) {
      startTime = created;
    }
  }

  void markUnderWay() {
    underWay = true;
  }

  /** Records the end of a replica whose pod is not replaced. */
  public void recordEnd(Replica replica, boolean success) {
    if (success) {
      succeeded = succeeded.with(replica);
    } else {
      failed = failed.with(replica);
    }
  }

  /** Retires a replica's pod for a reason that is neither a failure nor a disruption. */
  public void retire(Replica replica) {
    retire(replica, null, 0, false);
  }

  /**
   * Retires a replica's pod. Its replacement waits for the delay.
   *
   * <p>A failure is counted in the same status write that retires its pod, and a retired pod never
   * gets a verdict. That is why each failure counts exactly once, wherever the operator crashes.
   */
  public void retire(
      Replica replica,
      @Nullable RetryDelay retryDelay,
      int failuresInARow,
      boolean failedByItself) {
    int generation = historyOf(replica).generation() + 1;
    newlyReplaced.put(
        replica.toString(),
        new ReplicaHistory(generation, retryDelay, failuresInARow, 0, 0, failedByItself));
    launched = launched.without(replica);
    failed = failed.without(replica);
  }

  /** Records how many exits a kubelet has retried in a pod's init containers, or in its others. */
  public void recordContainerExits(Replica replica, boolean ofInit, int exits, int failuresInARow) {
    ReplicaHistory last = historyOf(replica);
    newlyReplaced.put(
        replica.toString(),
        new ReplicaHistory(
            last.generation(),
            last.delay(),
            failuresInARow,
            ofInit ? last.exitsSeen() : exits,
            ofInit ? exits : last.initExitsSeen(),
            last.failed()));
  }

  /**
   * Begins the next attempt. That retires every pod and forgets every replica's end, except in the
   * roles that run once and have done so.
   */
  public void beginNext(
      Workload workload, @Nullable RetryDelay retryDelay, boolean charged, int failuresInARow) {
    if (!launched.isEmpty()) {
      previousSize =
          (int) launched.members().stream().filter(workload.dependencies()::trains).count();
    }
    number++;
    startTime = null;
    ran =
        succeeded = succeeded.within(workload.dependencies().startRules().finishedRoles(succeeded));
    requested = launched = failed = ReplicaIndexSet.EMPTY;
    underWay = false;
    replaced = Map.of();
    newlyReplaced.clear();
    delay = retryDelay;
    refundable = charged;
    held = null;
    quickFailures = failuresInARow;
    decidedAt = null;
    lateRestart = "";
  }

  public void recordLateRestart(Reason reason) {
    lateRestart = reason.message();
  }

  public void setDecidedAt(@Nullable Instant time) {
    decidedAt = time;
  }

  public void setHeld(@Nullable HeldFailure failure) {
    held = failure;
  }

  void recordRefund() {
    refundable = false;
    quickFailures = Math.max(0, quickFailures - 1);
  }

  AttemptStatus build() {
    return new AttemptStatus(
        number,
        startTime,
        requested,
        launched,
        ran,
        underWay,
        succeeded,
        failed,
        allReplaced(),
        delay,
        refundable,
        held,
        quickFailures,
        decidedAt,
        previousSize,
        lateRestart);
  }

  private ReplicaHistory historyOf(Replica replica) {
    String key = replica.toString();
    return newlyReplaced.getOrDefault(key, replaced.getOrDefault(key, ReplicaHistory.FIRST));
  }

  /** The map of a wide job can be large, so it is copied only when it changes. */
  private Map<String, ReplicaHistory> allReplaced() {
    if (newlyReplaced.isEmpty()) {
      return replaced;
    }
    Map<String, ReplicaHistory> all = new HashMap<>(replaced);
    all.putAll(newlyReplaced);
    return Map.copyOf(all);
  }
}
