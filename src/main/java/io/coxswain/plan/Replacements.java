package io.coxswain.plan;

import io.coxswain.job.Attempt.Lineage;
import io.coxswain.job.Replica;
import io.coxswain.plan.Ending.Verdict;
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
record Replacements(List<Ending> replaced, List<Ending> unrecoverable, List<Ending> tolerated) {

  /** Retries go to the earliest failures. */
  static Replacements of(Pass pass, List<Ending> setbacks) {
    Replacements sorted = new Replacements(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    int left = RetryBudget.left(pass);
    for (Ending ending : setbacks) {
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
  static void replace(Pass pass, Replica replica, Ending cause) {
    Journal journal = pass.journal();
    RetryBudget.bankContainerRestarts(pass, replica);
    int quickFailures =
        QuickFailures.after(pass, cause, journal.lineageOf(replica).quickFailures(), false);
    journal.retire(
        replica,
        Restarts.delayAfter(journal.delayOf(replica), pass.now()),
        quickFailures,
        cause.isFailure());
  }

  /** The replicas that were disrupted since a time, and whose next pods have not run. */
  static Stream<Replica> disruptedSince(Pass pass, Instant time) {
    return pass.job().workload().replicas().stream()
        .filter(
            replica -> {
              Lineage lineage = pass.journal().lineageOf(replica);
              return lineage.delay() != null
                  && !lineage.failed()
                  && !lineage.delay().until().isBefore(time)
                  && !pass.journal().hasEnded(replica)
                  && pass.children().podOf(replica).filter(Progress::hasRun).isEmpty();
            });
  }

  boolean isQuiet() {
    return replaced.isEmpty() && unrecoverable.isEmpty();
  }

  void record(Pass pass) {
    tolerated.forEach(ending -> Review.keep(pass, ending));
    unrecoverable.forEach(ending -> Review.keep(pass, ending));
    replaced.forEach(ending -> replace(pass, ending.replica(), ending));
    Restarts.record(pass, replaced.stream().map(Ending::asReason).toList());
  }
}
