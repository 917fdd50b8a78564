package io.coxswain.history.timeline;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.SuspensionRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job's successive statuses have said. One status holds only the last ten restarts and
 * suspensions, so merging them keeps what would be lost.
 *
 * @param version the newest resourceVersion among them
 * @param restarts how many restarts there have been, including any that are not listed
 * @param ending null while the job goes on
 */
public record StatusFacts(
    long version,
    int restarts,
    List<Attempt> attempts,
    List<Interruption> interruptions,
    List<SuspensionRecord> suspensions,
    @Nullable Ending ending) {

  public static final StatusFacts NONE =
      new StatusFacts(0, 0, List.of(), List.of(), List.of(), null);

  /** Of more entries than this, a list keeps the first hundred and the newest. */
  static final int MAX_ENTRIES = 1_000;

  private static final int FIRST_ENTRIES = 100;

  /**
   * One attempt of the job.
   *
   * @param gangSize how many replicas must run before any trains, or 0 if that is not known
   * @param underWay whether all of them have run
   */
  public record Attempt(int number, @Nullable Instant start, int gangSize, boolean underWay) {
    private Attempt mergedWith(Attempt other) {
      return new Attempt(
          number,
          Times.earliestKnown(start, other.start),
          other.gangSize > 0 ? other.gangSize : gangSize,
          underWay || other.underWay);
    }
  }

  /** How a job or an attempt ended. The names are stored. */
  public enum Outcome {
    SUCCEEDED,
    FAILED,
    SUSPENDED,
    /** A user asked for a new attempt. */
    RESTARTED,
    DELETED
  }

  /** The end of a job or of an attempt. Text that is not known is empty. */
  public record Ending(
      Instant time, Outcome outcome, String reason, String cause, String pod, String node) {
    static Ending without(Instant time, Outcome outcome) {
      return new Ending(time, outcome, "", "", "", "");
    }
  }

  static StatusFacts of(Job job, UnaryOperator<Interruption> withStall) {
    JobStatus status = job.status();
    RecoveryStatus recovery = status.recovery();
    AttemptStatus current = recovery.attempt();
    int gangSize =
        job.workload().roles().stream()
            .filter(role -> job.spec().recovery().gang().contains(role.key()))
            .filter(
                role ->
                    PodPart.of(job.workload(), new Replica(role.key(), 0), true)
                        == PodPart.GANG_MEMBER)
            .mapToInt(Role::replicas)
            .sum();
    List<Attempt> attempts = new ArrayList<>();
    recovery
        .history()
        .forEach(
            each -> attempts.add(new Attempt(each.attempt(), each.attemptStartTime(), 0, false)));
    recovery
        .suspensions()
        .forEach(
            each -> attempts.add(new Attempt(each.attempt(), each.attemptStartTime(), 0, false)));
    attempts.add(new Attempt(current.number(), current.startTime(), gangSize, current.underWay()));
    boolean failed = status.state() == JobState.FAILED;
    return new StatusFacts(
        job.version(),
        Interruption.restartsOf(recovery),
        merged(attempts, List.of(), Attempt::number, Attempt::mergedWith),
        Interruption.of(status).stream().map(withStall).toList(),
        recovery.suspensions(),
        status
            .finishedAt()
            .map(
                time ->
                    new Ending(
                        time,
                        failed ? Outcome.FAILED : Outcome.SUCCEEDED,
                        Interruption.textOf(recovery.reason()),
                        status.cause(),
                        failed ? recovery.podAtFault() : "",
                        ""))
            .orElse(null));
  }

  StatusFacts mergedWith(StatusFacts other) {
    StatusFacts older = other.version < version ? other : this;
    StatusFacts newer = other.version < version ? this : other;
    // A failure that was only held is withdrawn if the newer status no longer has it.
    List<Interruption> kept =
        older.interruptions.stream()
            .filter(
                old ->
                    old.number() < newer.restarts
                        || newer.interruptions.stream()
                            .anyMatch(each -> each.number() == old.number()))
            .toList();
    return new StatusFacts(
        newer.version,
        newer.restarts,
        merged(older.attempts, newer.attempts, Attempt::number, Attempt::mergedWith),
        merged(kept, newer.interruptions, Interruption::number, Interruption::replacedBy),
        merged(older.suspensions, newer.suspensions, SuspensionRecord::time, (old, next) -> next),
        firstOf(older.ending, newer.ending));
  }

  StatusFacts deletedAt(Instant time) {
    return new StatusFacts(
        version,
        restarts,
        attempts,
        interruptions,
        suspensions,
        firstOf(ending, Ending.without(time, Outcome.DELETED)));
  }

  /** Whether the status named this pod as the cause of a restart or a failure in that attempt. */
  public boolean blames(int attempt, String pod) {
    return interruptions.stream()
        .anyMatch(each -> each.attempt() == attempt && each.pod().equals(pod));
  }

  /** Returns the suspension that ended an attempt. One that came before its first pod did not. */
  Optional<SuspensionRecord> suspensionOf(int attempt) {
    return suspensions.stream()
        .filter(each -> each.attempt() == attempt && each.attemptStartTime() != null)
        .findFirst();
  }

  /** Returns the interruptions that ended an attempt, by the attempt's number. */
  Map<Integer, Interruption> attemptEnds() {
    int current = currentAttempt();
    Map<Integer, Interruption> ends = new HashMap<>();
    for (Interruption each : interruptions) {
      if (each.type() == Interruption.Type.FAILURE
          || (each.type() == Interruption.Type.REPLACEMENT
              && each.attempt() < current
              && suspensionOf(each.attempt()).isEmpty())) {
        ends.put(each.attempt(), each);
      }
    }
    return ends;
  }

  int currentAttempt() {
    return attempts.isEmpty() ? 0 : attempts.get(attempts.size() - 1).number();
  }

  /** An outcome outranks a deletion, which each replica sees at a slightly different time. */
  private static @Nullable Ending firstOf(@Nullable Ending older, @Nullable Ending newer) {
    if (older == null || newer == null) {
      return older == null ? newer : older;
    }
    if (newer.outcome() != Outcome.DELETED) {
      return newer;
    }
    return older.outcome() == Outcome.DELETED && newer.time().isBefore(older.time())
        ? newer
        : older;
  }

  private static <T, K extends Comparable<K>> List<T> merged(
      List<T> older, List<T> newer, Function<T, K> keyOf, BinaryOperator<T> merge) {
    Map<K, T> byKey = new TreeMap<>();
    Stream.concat(older.stream(), newer.stream())
        .forEach(each -> byKey.merge(keyOf.apply(each), each, merge));
    List<T> all = new ArrayList<>(byKey.values());
    if (all.size() > MAX_ENTRIES) {
      all.subList(FIRST_ENTRIES, FIRST_ENTRIES + all.size() - MAX_ENTRIES).clear();
    }
    return List.copyOf(all);
  }
}
