package io.coxswain.metrics;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.view.NewRestarts;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Compares two stored versions of a job, to find what the metrics should count. */
record JobTransition(Job before, Job after) {

  /** The values of the {@code cause} label: why a pod or a container was restarted. */
  enum Cause {
    /** A pod failed, which cost a retry. */
    FAILURE,
    /** The job logged nothing, or made no step, for the length of {@code stall-timeout}. */
    STALL,
    /** A pod was disrupted, which cost no retry. */
    DISRUPTION,
    /** The kubelet restarted a container. */
    CONTAINER,
    /** A user asked for the restart. */
    REQUEST
  }

  boolean created() {
    return before.status().conditions().isEmpty() && !after.status().conditions().isEmpty();
  }

  boolean entered(JobState state) {
    return after.status().state() == state && before.status().state() != state;
  }

  NewRestarts restarts() {
    return NewRestarts.between(before.status().recovery(), after.status().recovery());
  }

  /**
   * Uses the counters in the status and not its history, because one update can add more restarts
   * than the history keeps.
   */
  int restarts(Cause cause) {
    NewRestarts added = restarts();
    int retries = after.status().recovery().retries() - before.status().recovery().retries();
    int charged = Math.min(Math.max(0, retries), added.replacements());
    int stalls =
        (int) added.entries().stream().filter(each -> each.reason() == ReasonCode.STALLED).count();
    int requested =
        (int)
            added.entries().stream()
                .filter(each -> each.reason() == ReasonCode.RESTART_REQUESTED)
                .count();
    return switch (cause) {
      case FAILURE -> Math.max(0, charged - stalls);
      case STALL -> stalls;
      case DISRUPTION -> Math.max(0, added.replacements() - Math.max(charged, stalls) - requested);
      case REQUEST -> requested;
      case CONTAINER -> added.containerExits();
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

  /** Returns why the job is in its new state. */
  ReasonCode reason() {
    return requireNonNullElse(after.status().recovery().reason(), ReasonCode.UNKNOWN);
  }

  /**
   * Counts the new restarts by reason. If one update adds more than the status keeps in its
   * history, the rest count as {@link ReasonCode#UNKNOWN}.
   */
  Map<ReasonCode, Long> restartsByReason() {
    NewRestarts added = restarts();
    Map<ReasonCode, Long> counts = new EnumMap<>(ReasonCode.class);
    for (RecoveryStatus.Restart restart : added.entries()) {
      counts.merge(requireNonNullElse(restart.reason(), ReasonCode.UNKNOWN), 1L, Long::sum);
    }
    if (added.count() > added.entries().size()) {
      counts.merge(ReasonCode.UNKNOWN, added.count() - added.entries().size(), Long::sum);
    }
    return counts;
  }

  private static Optional<Instant> lastTransitionOf(Job job, JobState state) {
    return job.status().conditions().stream()
        .filter(condition -> condition.is(state))
        .findFirst()
        .map(JobCondition::lastTransitionTime);
  }
}
