package io.coxswain.plan;

import io.coxswain.job.Attempt;
import io.coxswain.job.Attempt.Delay;
import io.coxswain.job.Attempt.Held;
import io.coxswain.job.Attempt.Lineage;
import io.coxswain.job.Incarnation;
import io.coxswain.job.Ledger;
import io.coxswain.job.Ledger.Restart;
import io.coxswain.job.Pod;
import io.coxswain.job.RecoveryChoice;
import io.coxswain.job.Replica;
import io.coxswain.job.RoleRules;
import io.coxswain.job.Roster;
import io.coxswain.job.Scale;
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
 * A job's {@link Ledger} while one pass writes in it.
 *
 * <p>A failure is counted in the same status write that retires its pod, and a retired pod is never
 * judged. That is why each failure counts exactly once, wherever the operator crashes.
 */
final class Journal {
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
  private Roster launched;
  private Roster ran;
  private boolean underWay;
  private Roster succeeded;
  private Roster failed;
  private final Map<String, Lineage> replaced;
  private @Nullable Delay attemptDelay;
  private boolean refundable;
  private @Nullable Held held;
  private int quickFailures;
  private @Nullable Instant decidedAt;
  private int previousSize;

  private boolean verdict;

  Journal(Ledger ledger) {
    retries = ledger.retries();
    replacements = ledger.replacements();
    containerRestarts = ledger.containerRestarts();
    evictions = ledger.evictions();
    rejections = ledger.rejections();
    started = ledger.started();
    stopped = ledger.stopped();
    released = ledger.released();
    history = new ArrayList<>(ledger.history());
    missingNodes = ledger.missingNodes();
    peersStoppedAt = ledger.peersStoppedAt();
    Attempt stored = ledger.attempt();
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

  Ledger toLedger(
      int restartsOfLivePods,
      String service,
      @Nullable RecoveryChoice recovery,
      List<String> awaitedNodes,
      List<String> warnings,
      @Nullable Scale scale) {
    return new Ledger(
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
        new Attempt(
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

  Incarnation incarnationOf(Replica replica) {
    return new Incarnation(attempt, lineageOf(replica).generation());
  }

  boolean isRetired(Pod pod) {
    return pod.incarnation().compareTo(incarnationOf(pod.replica())) < 0;
  }

  Roster launched() {
    return launched;
  }

  Roster ran() {
    return ran;
  }

  Roster succeeded() {
    return succeeded;
  }

  Roster failed() {
    return failed;
  }

  boolean hasEnded(Replica replica) {
    return succeeded.contains(replica) || failed.contains(replica);
  }

  /** Set if the replica's last pod in this attempt failed or was disrupted. */
  Optional<Delay> delayOf(Replica replica) {
    return Optional.ofNullable(lineageOf(replica).delay());
  }

  void noteLaunched(Pod pod, Instant now) {
    launched = launched.with(pod.replica());
    if (Progress.hasRun(pod)) {
      ran = ran.with(pod.replica());
    }
    // Creation times are cut to whole seconds; rounding up keeps a timeout from firing early.
    Instant created = Collections.min(List.of(pod.created().plusSeconds(1), now));
    if (attemptStart == null || created.isBefore(attemptStart)) {
      attemptStart = created;
    }
  }

  /** Records the end of a replica whose pod stays. */
  void noteEnded(Replica replica, boolean success) {
    verdict |= !hasEnded(replica);
    succeeded = success ? succeeded.with(replica) : succeeded;
    failed = success ? failed : failed.with(replica);
  }

  /** Is done with a replica's pod, for a reason that is no setback. */
  void retire(Replica replica) {
    retire(replica, null, 0, false);
  }

  /** Is done with a replica's pod. The next one, if any, waits for the delay. */
  void retire(Replica replica, @Nullable Delay delay, int failuresInARow, boolean failedByItself) {
    verdict = true;
    int generation = lineageOf(replica).generation() + 1;
    replaced.put(
        replica.toString(), new Lineage(generation, delay, failuresInARow, 0, failedByItself));
    launched = launched.without(replica);
    failed = failed.without(replica);
  }

  void noteQuickFailures(Replica replica, int count, int exitsSeen) {
    Lineage last = lineageOf(replica);
    replaced.put(
        replica.toString(),
        new Lineage(last.generation(), last.delay(), count, exitsSeen, last.failed()));
  }

  Lineage lineageOf(Replica replica) {
    Lineage lineage = replaced.isEmpty() ? null : replaced.get(replica.toString());
    return lineage == null ? Lineage.FIRST : lineage;
  }

  // Attempts

  int attempt() {
    return attempt;
  }

  Optional<Instant> attemptStart() {
    return Optional.ofNullable(attemptStart);
  }

  boolean isUnderWay() {
    return underWay;
  }

  void noteUnderWay() {
    underWay = true;
  }

  /** Set if this attempt follows a gang restart. */
  Optional<Delay> attemptDelay() {
    return Optional.ofNullable(attemptDelay);
  }

  /** Is done with every pod. All replicas start afresh. */
  void nextAttempt(RoleRules rules, @Nullable Delay delay, boolean charged, int failuresInARow) {
    verdict = true;
    if (!launched.isEmpty()) {
      previousSize = (int) launched.members().stream().filter(rules::trains).count();
    }
    attempt++;
    attemptStart = null;
    launched = ran = succeeded = failed = Roster.EMPTY;
    underWay = false;
    replaced.clear();
    attemptDelay = delay;
    refundable = charged;
    held = null;
    quickFailures = failuresInARow;
    decidedAt = null;
  }

  int previousSize() {
    return previousSize;
  }

  int quickFailures() {
    return quickFailures;
  }

  /** Set once the replicas that decide success have succeeded. */
  Optional<Instant> decidedAt() {
    return Optional.ofNullable(decidedAt);
  }

  void noteDecidedAt(@Nullable Instant time) {
    verdict |= !Objects.equals(decidedAt, time);
    decidedAt = time;
  }

  Optional<Held> held() {
    return Optional.ofNullable(held);
  }

  void hold(@Nullable Held failure) {
    verdict |= !Objects.equals(held, failure);
    held = failure;
  }

  // Counts

  int retries() {
    return retries;
  }

  List<Restart> history() {
    return history;
  }

  void noteRestart(Restart restart) {
    replacements++;
    retries += restart.charged() ? 1 : 0;
    history.add(restart);
    if (history.size() > HISTORY) {
      history.remove(0);
    }
  }

  boolean isRefundable() {
    return refundable && !history.isEmpty();
  }

  /** Gives back the retry that the last gang restart cost, and names its true cause. */
  void refund(Ending disruption) {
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

  int containerRestarts() {
    return containerRestarts;
  }

  void noteContainerRestarts(int count) {
    containerRestarts += count;
  }

  int used(Allowance allowance) {
    return switch (allowance) {
      case EVICTION -> evictions;
      case REJECTION -> rejections;
    };
  }

  void use(Allowance allowance) {
    switch (allowance) {
      case EVICTION -> evictions++;
      case REJECTION -> rejections++;
    }
  }

  // The job as a whole

  boolean hasStarted() {
    return started;
  }

  void noteStarted() {
    started = true;
  }

  void noteDisposal(Outcome.Pods pods) {
    released = pods == Outcome.Pods.DELETED;
    stopped = pods == Outcome.Pods.STOPPED;
  }

  Map<String, Instant> missingNodes() {
    return missingNodes;
  }

  void noteMissingNodes(Map<String, Instant> nodes) {
    missingNodes = Map.copyOf(nodes);
  }

  Optional<Instant> peersStoppedAt() {
    return Optional.ofNullable(peersStoppedAt);
  }

  void notePeersStoppedAt(@Nullable Instant time) {
    peersStoppedAt = time;
  }
}
