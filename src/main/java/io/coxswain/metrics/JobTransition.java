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

/** Compares two stored versions of a job, to find what the metrics should count. */
record JobTransition(Job before, Job after) {
  private static final String STALLED = "The job stalled";

  /** The values of the {@code cause} label: why a pod or a container was restarted. */
  enum Cause {
    /** A pod failed, which cost a retry. */
    FAILURE,
    /** No pod logged anything for the length of {@code stall-timeout}. */
    STALL,
    /** A pod was disrupted, which cost no retry. */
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
    return increaseIn(RecoveryStatus::replacements);
  }

  /**
   * Uses the counters in the status and not its history, because one update can add more restarts
   * than the history keeps.
   */
  int restarts(Cause cause) {
    int charged = Math.min(increaseIn(RecoveryStatus::retries), replacements());
    return switch (cause) {
      case FAILURE -> Math.max(0, charged - stalls());
      case STALL -> stalls();
      case DISRUPTION -> replacements() - Math.max(charged, stalls());
      case CONTAINER -> increaseIn(recovery -> recovery.restarts() - recovery.replacements());
    };
  }

  /**
   * If every replica has now run for the first time, returns when the job was created or resumed.
   */
  Optional<Instant> startingSince() {
    AttemptStatus old = before.status().recovery().attempt();
    AttemptStatus next = after.status().recovery().attempt();
    boolean alreadyStarted = old.underWay() && old.number() == next.number();
    // An adopted job was started by another operator, so its time to start is unknown.
    boolean adopted = before.status().coxswain() == null && !before.status().conditions().isEmpty();
    if (!next.underWay() || alreadyStarted || adopted || next.delay() != null) {
      return Optional.empty();
    }
    return lastTransitionOf(after, JobState.SUSPENDED).or(() -> Optional.of(after.created()));
  }

  /** If the job has just recovered, returns when it began to restart. */
  Optional<Instant> recoveringSince() {
    boolean recovered =
        before.status().state() == JobState.RESTARTING
            && (entered(JobState.RUNNING) || entered(JobState.SUCCEEDED));
    return recovered ? lastTransitionOf(before, JobState.RESTARTING) : Optional.empty();
  }

  private int stalls() {
    List<RecoveryStatus.Restart> history = after.status().recovery().history();
    return (int)
        history.subList(Math.max(0, history.size() - replacements()), history.size()).stream()
            .filter(restart -> restart.cause().startsWith(STALLED))
            .count();
  }

  private int increaseIn(ToIntFunction<RecoveryStatus> count) {
    return Math.max(
        0,
        count.applyAsInt(after.status().recovery()) - count.applyAsInt(before.status().recovery()));
  }

  private static Optional<Instant> lastTransitionOf(Job job, JobState state) {
    return job.status().conditions().stream()
        .filter(condition -> condition.is(state))
        .findFirst()
        .map(JobCondition::lastTransitionTime);
  }
}
