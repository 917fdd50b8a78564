package io.coxswain.metrics;

import io.coxswain.model.Job;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** What happened to a job between two of its stored versions. */
record JobTransition(Job before, Job after) {
  private static final String STALLED = "The job stalled";

  /** Why pods or containers were started again. */
  enum Cause {
    /** A pod failed, which cost a retry. */
    FAILURE,
    /** No pod logged anything for the length of {@code stall-timeout}. */
    STALL,
    /** The restart cost no retry. */
    DISRUPTION,
    /** The kubelet restarted a container in place. */
    CONTAINER
  }

  boolean created() {
    return before.status().conditions().isEmpty() && !after.status().conditions().isEmpty();
  }

  boolean entered(JobState state) {
    return after.status().state() == state && before.status().state() != state;
  }

  int replacements() {
    return added(RecoveryStatus::replacements);
  }

  /** From the ledger's counts, since one change can hold more restarts than its history does. */
  int restarts(Cause cause) {
    int charged = Math.min(added(RecoveryStatus::retries), replacements());
    return switch (cause) {
      case FAILURE -> Math.max(0, charged - stalls());
      case STALL -> stalls();
      case DISRUPTION -> replacements() - Math.max(charged, stalls());
      case CONTAINER -> added(recovery -> recovery.restarts() - recovery.replacements());
    };
  }

  /** When the job was created or resumed, if its last replica has just run for the first time. */
  Optional<Instant> startingSince() {
    AttemptStatus old = before.status().recovery().attempt();
    AttemptStatus next = after.status().recovery().attempt();
    boolean known = old.underWay() && old.number() == next.number();
    // Another operator started such a job, at a time that nobody recorded.
    boolean adopted = before.status().coxswain() == null && !before.status().conditions().isEmpty();
    if (!next.underWay() || known || adopted || next.delay() != null) {
      return Optional.empty();
    }
    return changeOf(after, JobState.SUSPENDED).or(() -> Optional.of(after.created()));
  }

  /** When the job began to restart, if it has just recovered. */
  Optional<Instant> recoveringSince() {
    boolean recovered =
        before.status().state() == JobState.RESTARTING
            && (entered(JobState.RUNNING) || entered(JobState.SUCCEEDED));
    return recovered ? changeOf(before, JobState.RESTARTING) : Optional.empty();
  }

  private int stalls() {
    List<RecoveryStatus.Restart> history = after.status().recovery().history();
    return (int)
        history.subList(Math.max(0, history.size() - replacements()), history.size()).stream()
            .filter(restart -> restart.cause().startsWith(STALLED))
            .count();
  }

  private int added(ToIntFunction<RecoveryStatus> count) {
    return Math.max(
        0,
        count.applyAsInt(after.status().recovery()) - count.applyAsInt(before.status().recovery()));
  }

  private static Optional<Instant> changeOf(Job job, JobState state) {
    return job.status().conditions().stream()
        .filter(condition -> condition.is(state))
        .findFirst()
        .map(JobCondition::lastTransitionTime);
  }
}
