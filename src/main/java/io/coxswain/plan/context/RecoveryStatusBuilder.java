package io.coxswain.plan.context;

import io.coxswain.model.Replica;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.status.StateResolver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job's {@link RecoveryStatus} while one pass writes in it.
 *
 * <p>A failure is counted in the same status write that retires its pod, and a retired pod is never
 * judged. That is why each failure counts exactly once, wherever the operator crashes.
 */
public final class RecoveryStatusBuilder {
  private static final int HISTORY = 10;

  private int retries;
  private int replacements;
  private int containerRestarts;
  private int evictions;
  private int rejections;
  private boolean started;
  private boolean released;
  private boolean stopped;
  private final List<Restart> history;
  private Map<String, Instant> missingNodes;
  private @Nullable Instant peersStoppedAt;

  private int attempt;
  private @Nullable Instant attemptStart;
  private ReplicaIndexSet launched;
  private ReplicaIndexSet ran;
  private boolean underWay;
  private ReplicaIndexSet succeeded;
  private ReplicaIndexSet failed;
  private final Map<String, ReplicaHistory> replaced;
  private @Nullable RetryDelay attemptDelay;
  private boolean refundable;
  private @Nullable HeldFailure held;
  private int quickFailures;
  private @Nullable Instant decidedAt;
  private int previousSize;

  private boolean verdict;

  public RecoveryStatusBuilder(RecoveryStatus recovery) {
    retries = recovery.retries();
    replacements = recovery.replacements();
    containerRestarts = recovery.containerRestarts();
    evictions = recovery.evictions();
    rejections = recovery.rejections();
    started = recovery.started();
    stopped = recovery.stopped();
    released = recovery.released();
    history = new ArrayList<>(recovery.history());
    missingNodes = recovery.missingNodes();
    peersStoppedAt = recovery.peersStoppedAt();
    AttemptStatus stored = recovery.attempt();
    attempt = stored.number();
    attemptStart = stored.startTime();
    launched = stored.launched();
    ran = stored.ran();
    underWay = stored.underWay();
    succeeded = stored.succeeded();
    failed = stored.failed();
    replaced = new HashMap<>(stored.replaced());
    attemptDelay = stored.delay();
    refundable = stored.refundable();
    held = stored.held();
    quickFailures = stored.quickFailures();
    decidedAt = stored.decidedAt();
    previousSize = stored.previousSize();
  }

  public RecoveryStatus toLedger(
      int restartsOfLivePods,
      String service,
      @Nullable RecoveryPolicy recovery,
      List<String> awaitedNodes,
      List<String> warnings,
      @Nullable ScaleStatus scale) {
    return new RecoveryStatus(
        replacements + containerRestarts + restartsOfLivePods,
        retries,
        replacements,
        containerRestarts,
        evictions,
        rejections,
        started,
        released,
        stopped,
        service,
        recovery,
        new AttemptStatus(
            attempt,
            attemptStart,
            launched,
            ran,
            underWay,
            succeeded,
            failed,
            Map.copyOf(replaced),
            attemptDelay,
            refundable,
            held,
            quickFailures,
            decidedAt,
            previousSize),
        List.copyOf(history),
        missingNodes,
        peersStoppedAt,
        awaitedNodes,
        warnings,
        scale);
  }

  /** Whether this pass decided something that must be stored before it is acted on. */
  boolean hasVerdict() {
    return verdict;
  }

  // Replicas

  public PodIncarnation incarnationOf(Replica replica) {
    return new PodIncarnation(attempt, lineageOf(replica).generation());
  }

  public boolean isRetired(ObservedPod pod) {
    return pod.incarnation().compareTo(incarnationOf(pod.replica())) < 0;
  }

  public ReplicaIndexSet launched() {
    return launched;
  }

  public ReplicaIndexSet ran() {
    return ran;
  }

  public ReplicaIndexSet succeeded() {
    return succeeded;
  }

  public ReplicaIndexSet failed() {
    return failed;
  }

  public boolean hasEnded(Replica replica) {
    return succeeded.contains(replica) || failed.contains(replica);
  }

  /** Set if the replica's last pod in this attempt failed or was disrupted. */
  public Optional<RetryDelay> delayOf(Replica replica) {
    return Optional.ofNullable(lineageOf(replica).delay());
  }

  void noteLaunched(ObservedPod pod, Instant now) {
    launched = launched.with(pod.replica());
    if (StateResolver.hasRun(pod)) {
      ran = ran.with(pod.replica());
    }
    // Creation times are cut to whole seconds; rounding up keeps a timeout from firing early.
    Instant created = Collections.min(List.of(pod.created().plusSeconds(1), now));
    if (attemptStart == null || created.isBefore(attemptStart)) {
      attemptStart = created;
    }
  }

  /** Records the end of a replica whose pod stays. */
  public void noteEnded(Replica replica, boolean success) {
    verdict |= !hasEnded(replica);
    succeeded = success ? succeeded.with(replica) : succeeded;
    failed = success ? failed : failed.with(replica);
  }

  /** Is done with a replica's pod, for a reason that is no setback. */
  public void retire(Replica replica) {
    retire(replica, null, 0, false);
  }

  /** Is done with a replica's pod. The next one, if any, waits for the delay. */
  public void retire(
      Replica replica, @Nullable RetryDelay delay, int failuresInARow, boolean failedByItself) {
    verdict = true;
    int generation = lineageOf(replica).generation() + 1;
    replaced.put(
        replica.toString(),
        new ReplicaHistory(generation, delay, failuresInARow, 0, failedByItself));
    launched = launched.without(replica);
    failed = failed.without(replica);
  }

  public void noteQuickFailures(Replica replica, int count, int exitsSeen) {
    ReplicaHistory last = lineageOf(replica);
    replaced.put(
        replica.toString(),
        new ReplicaHistory(last.generation(), last.delay(), count, exitsSeen, last.failed()));
  }

  public ReplicaHistory lineageOf(Replica replica) {
    ReplicaHistory history = replaced.isEmpty() ? null : replaced.get(replica.toString());
    return history == null ? ReplicaHistory.FIRST : history;
  }

  // Attempts

  public int attempt() {
    return attempt;
  }

  public Optional<Instant> attemptStart() {
    return Optional.ofNullable(attemptStart);
  }

  public boolean isUnderWay() {
    return underWay;
  }

  void noteUnderWay() {
    underWay = true;
  }

  /** Set if this attempt follows a gang restart. */
  public Optional<RetryDelay> attemptDelay() {
    return Optional.ofNullable(attemptDelay);
  }

  /** Is done with every pod. All replicas start afresh. */
  public void nextAttempt(
      RoleDependencies rules, @Nullable RetryDelay delay, boolean charged, int failuresInARow) {
    verdict = true;
    if (!launched.isEmpty()) {
      previousSize = (int) launched.members().stream().filter(rules::trains).count();
    }
    attempt++;
    attemptStart = null;
    launched = ran = succeeded = failed = ReplicaIndexSet.EMPTY;
    underWay = false;
    replaced.clear();
    attemptDelay = delay;
    refundable = charged;
    held = null;
    quickFailures = failuresInARow;
    decidedAt = null;
  }

  public int previousSize() {
    return previousSize;
  }

  public int quickFailures() {
    return quickFailures;
  }

  /** Set once the replicas that decide success have succeeded. */
  public Optional<Instant> decidedAt() {
    return Optional.ofNullable(decidedAt);
  }

  public void noteDecidedAt(@Nullable Instant time) {
    verdict |= !Objects.equals(decidedAt, time);
    decidedAt = time;
  }

  public Optional<HeldFailure> held() {
    return Optional.ofNullable(held);
  }

  public void hold(@Nullable HeldFailure failure) {
    verdict |= !Objects.equals(held, failure);
    held = failure;
  }

  // Counts

  public int retries() {
    return retries;
  }

  public List<Restart> history() {
    return history;
  }

  public void noteRestart(Restart restart) {
    replacements++;
    retries += restart.charged() ? 1 : 0;
    history.add(restart);
    if (history.size() > HISTORY) {
      history.remove(0);
    }
  }

  public boolean isRefundable() {
    return refundable && !history.isEmpty();
  }

  /** Gives back the retry that the last gang restart cost, and names its true cause. */
  public void refund(ReplicaResult disruption) {
    verdict = true;
    refundable = false;
    retries--;
    quickFailures = Math.max(0, quickFailures - 1);
    Restart charged = history.remove(history.size() - 1);
    history.add(
        new Restart(
            charged.time(),
            disruption.pod(),
            disruption.node(),
            disruption.cause(),
            charged.attempt(),
            false));
  }

  public int containerRestarts() {
    return containerRestarts;
  }

  public void noteContainerRestarts(int count) {
    containerRestarts += count;
  }

  public int used(KubeletDisruption allowance) {
    return switch (allowance) {
      case EVICTION -> evictions;
      case REJECTION -> rejections;
    };
  }

  public void use(KubeletDisruption allowance) {
    switch (allowance) {
      case EVICTION -> evictions++;
      case REJECTION -> rejections++;
    }
  }

  // The job as a whole

  public boolean hasStarted() {
    return started;
  }

  public void noteStarted() {
    started = true;
  }

  public void noteDisposal(JobOutcome.Pods pods) {
    released = pods == JobOutcome.Pods.DELETED;
    stopped = pods == JobOutcome.Pods.STOPPED;
  }

  public Map<String, Instant> missingNodes() {
    return missingNodes;
  }

  public void noteMissingNodes(Map<String, Instant> nodes) {
    missingNodes = Map.copyOf(nodes);
  }

  public Optional<Instant> peersStoppedAt() {
    return Optional.ofNullable(peersStoppedAt);
  }

  public void notePeersStoppedAt(@Nullable Instant time) {
    peersStoppedAt = time;
  }
}
