package io.coxswain.plan.recovery;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.progress.JobProgress;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The earlier failures with which a new one is compared: those of the gang, or those of one replica
 * that restarts alone. They come from the job's history, so there are at most ten.
 *
 * @param earlier the newest first
 * @param reached how far the run that has just ended got, if that is known
 */
record FailureSeries(List<Restart> earlier, @Nullable ProgressReading reached) {
  /** How the run that has just ended compares with those before it. */
  enum Advance {
    UNKNOWN,
    /** It got no further than the one before. */
    NONE,
    /** It got further than the one before, but an earlier one got at least as far. */
    PARTIAL,
    FURTHEST
  }

  /** A gang restart is the last entry of the attempt that it ended. */
  static FailureSeries ofGang(PlanContext context) {
    List<Restart> restarts = new ArrayList<>();
    int attempt = context.attempt().number();
    for (Restart restart : newestFirst(context)) {
      if (restart.attempt() < attempt && !restart.isByKubelet()) {
        restarts.add(restart);
        attempt = restart.attempt();
      }
    }
    return new FailureSeries(
        restarts.stream().filter(Restart::charged).toList(),
        JobProgress.atEnd(context).orElse(null));
  }

  /**
   * The replica's own steps count, and not the job's. Otherwise one that fails at once each time
   * would be retried for as long as its peers go on.
   */
  static FailureSeries ofReplica(PlanContext context, Replica replica) {
    return new FailureSeries(
        failuresOf(context, replica),
        context.podOf(replica).flatMap(pod -> JobProgress.atEnd(context, pod)).orElse(null));
  }

  /** The same for a run that the replica's kubelet has retried. */
  static FailureSeries ofExit(PlanContext context, ContainerExit exit) {
    Optional<ProgressReading> reached =
        exit.isOfMainContainer(context)
            ? JobProgress.atEnd(context, exit.pod(), exit.log().run())
            : Optional.empty();
    return new FailureSeries(failuresOf(context, exit.pod().replica()), reached.orElse(null));
  }

  @Nullable TrainingStep step() {
    return reached == null ? null : reached.position();
  }

  /** How many failures in a row before this one had the same error at the same step. */
  int repeatsOf(String error) {
    return earlier.stream()
        .findFirst()
        .filter(
            last ->
                !error.isEmpty() && last.error().equals(error) && Objects.equals(last.at(), step()))
        .map(last -> last.repeats() + 1)
        .orElse(0);
  }

  /** A failure's reason, which also says so if the failure is a repeat. */
  Reason withRepeats(Reason failure, String error) {
    int repeats = repeatsOf(error);
    return repeats == 0 ? failure : new FailureReason.Repeated(failure, step(), repeats + 1);
  }

  /**
   * Compares this run's step with theirs.
   *
   * @param failuresInARow how many of the earlier failures have come since the job last got ahead
   */
  Advance advance(int failuresInARow) {
    if (reached == null || (failuresInARow > 0 && earlier.isEmpty())) {
      return Advance.UNKNOWN;
    }
    TrainingStep step = reached.position();
    List<TrainingStep> steps =
        earlier.stream()
            .limit(Math.max(1, failuresInARow))
            .flatMap(restart -> Stream.ofNullable(restart.at()))
            .toList();
    if (steps.isEmpty()) {
      return Advance.FURTHEST;
    }
    if (reached.wrapped() && !step.equals(steps.get(0))) {
      // The two steps may be of different epochs.
      return Advance.UNKNOWN;
    }
    if (step.compareTo(steps.get(0)) <= 0) {
      return Advance.NONE;
    }
    return step.compareTo(Collections.max(steps)) > 0 ? Advance.FURTHEST : Advance.PARTIAL;
  }

  private static List<Restart> failuresOf(PlanContext context, Replica replica) {
    String pod = context.job().id().nameOf(replica);
    return newestFirst(context).stream()
        .filter(restart -> restart.charged() && restart.pod().equals(pod))
        .toList();
  }

  private static List<Restart> newestFirst(PlanContext context) {
    List<Restart> history = new ArrayList<>(context.recovery().history());
    Collections.reverse(history);
    return history;
  }
}
