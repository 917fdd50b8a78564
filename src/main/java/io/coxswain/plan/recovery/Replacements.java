package io.coxswain.plan.recovery;

import io.coxswain.model.Replica;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import io.coxswain.plan.status.StateResolver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The setbacks of replicas that restart alone, sorted by what can be done about them.
 *
 * @param replaced those that get a new pod
 * @param unrecoverable those that are permanent or past {@code backoffLimit}, earliest first
 * @param tolerated those that the job goes on without
 */
public record Replacements(
    List<ReplicaResult> replaced,
    List<ReplicaResult> unrecoverable,
    List<ReplicaResult> tolerated) {

  /** Retries go to the earliest failures. */
  static Replacements of(PlanContext context, List<ReplicaResult> setbacks) {
    Replacements sorted = new Replacements(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    int left = BackoffLimitPolicy.left(context);
    for (ReplicaResult result : setbacks) {
      if (result.is(Verdict.TOLERATED)) {
        sorted.tolerated.add(result);
      } else if (result.is(Verdict.PERMANENT) || (result.is(Verdict.RETRYABLE) && left-- <= 0)) {
        sorted.unrecoverable.add(result);
      } else {
        sorted.replaced.add(result);
      }
    }
    return sorted;
  }

  /** Retires a replica's pod, so that it gets another after the retry delay. */
  static void replace(PlanContext context, Replica replica, ReplicaResult cause) {
    RecoveryStatusBuilder journal = context.journal();
    BackoffLimitPolicy.bankContainerRestarts(context, replica);
    int quickFailures =
        QuickFailurePolicy.after(context, cause, journal.lineageOf(replica).quickFailures(), false);
    journal.retire(
        replica,
        RestartRecorder.delayAfter(journal.delayOf(replica), context.now()),
        quickFailures,
        cause.isFailure());
  }

  /** The replicas that were disrupted since a time, and whose next pods have not run. */
  public static Stream<Replica> disruptedSince(PlanContext context, Instant time) {
    return context.job().workload().replicas().stream()
        .filter(
            replica -> {
              ReplicaHistory history = context.journal().lineageOf(replica);
              return history.delay() != null
                  && !history.failed()
                  && !history.delay().until().isBefore(time)
                  && !context.journal().hasEnded(replica)
                  && context.children().podOf(replica).filter(StateResolver::hasRun).isEmpty();
            });
  }

  boolean isQuiet() {
    return replaced.isEmpty() && unrecoverable.isEmpty();
  }

  void record(PlanContext context) {
    tolerated.forEach(result -> Classification.keep(context, result));
    unrecoverable.forEach(result -> Classification.keep(context, result));
    replaced.forEach(result -> replace(context, result.replica(), result));
    RestartRecorder.record(context, replaced.stream().map(ReplicaResult::asReason).toList());
  }
}
