package io.coxswain.plan.recovery;

import io.coxswain.model.Replica;
import io.coxswain.model.status.AttemptStatus.Lineage;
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
  static Replacements of(PlanContext pass, List<ReplicaResult> setbacks) {
    Replacements sorted = new Replacements(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    int left = BackoffLimitPolicy.left(pass);
    for (ReplicaResult ending : setbacks) {
      if (ending.is(Verdict.TOLERATED)) {
        sorted.tolerated.add(ending);
      } else if (ending.is(Verdict.PERMANENT) || (ending.is(Verdict.RETRYABLE) && left-- <= 0)) {
        sorted.unrecoverable.add(ending);
      } else {
        sorted.replaced.add(ending);
      }
    }
    return sorted;
  }

  /** Retires a replica's pod, so that it gets another after the retry delay. */
  static void replace(PlanContext pass, Replica replica, ReplicaResult cause) {
    RecoveryStatusBuilder journal = pass.journal();
    BackoffLimitPolicy.bankContainerRestarts(pass, replica);
    int quickFailures =
        QuickFailurePolicy.after(pass, cause, journal.lineageOf(replica).quickFailures(), false);
    journal.retire(
        replica,
        RestartRecorder.delayAfter(journal.delayOf(replica), pass.now()),
        quickFailures,
        cause.isFailure());
  }

  /** The replicas that were disrupted since a time, and whose next pods have not run. */
  public static Stream<Replica> disruptedSince(PlanContext pass, Instant time) {
    return pass.job().workload().replicas().stream()
        .filter(
            replica -> {
              Lineage lineage = pass.journal().lineageOf(replica);
              return lineage.delay() != null
                  && !lineage.failed()
                  && !lineage.delay().until().isBefore(time)
                  && !pass.journal().hasEnded(replica)
                  && pass.children().podOf(replica).filter(StateResolver::hasRun).isEmpty();
            });
  }

  boolean isQuiet() {
    return replaced.isEmpty() && unrecoverable.isEmpty();
  }

  void record(PlanContext pass) {
    tolerated.forEach(ending -> Classification.keep(pass, ending));
    unrecoverable.forEach(ending -> Classification.keep(pass, ending));
    replaced.forEach(ending -> replace(pass, ending.replica(), ending));
    RestartRecorder.record(pass, replaced.stream().map(ReplicaResult::asReason).toList());
  }
}
