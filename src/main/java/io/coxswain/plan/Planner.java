package io.coxswain.plan;

import io.coxswain.job.Child;
import io.coxswain.job.Job;
import io.coxswain.job.State;
import java.time.Instant;
import java.util.List;

/** Decides what a job needs next. The same input always gives the same plan. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Job job, Observed seen, Instant now) {
    if (job.isOffLimits()) {
      return Plan.only(job.status(), List.of(), null);
    }
    if (job.isFinished()) {
      return CleanUp.of(job, seen.children(), now);
    }
    Pass pass = Pass.begin(job, seen, now);
    if (!job.isValid() && !pass.hasHadPods()) {
      return finish(pass, Outcome.refused(pass, Explanation.ofProblems(job)));
    }
    if (job.runPolicy().suspend()) {
      return Suspension.suspend(pass);
    }
    Recovery recovery = Recovery.of(pass, Review.of(pass));
    return Outcome.of(pass, recovery)
        .map(outcome -> finish(pass, outcome))
        .orElseGet(() -> converge(pass, recovery));
  }

  /** Whether planning a job can lead to anything. A finished job that is tidy costs nothing. */
  public static boolean hasWork(Job job, List<Child> children) {
    return !job.isOffLimits()
        && (!job.isFinished() || !CleanUp.of(job, children, Instant.MAX).actions().isEmpty());
  }

  /** Only the outcome is written. Clean-up follows in the next pass, from the stored status. */
  private static Plan finish(Pass pass, Outcome outcome) {
    pass.journal().noteDisposal(outcome.pods());
    return pass.conclude(outcome.state(), outcome.message());
  }

  private static Plan converge(Pass pass, Recovery recovery) {
    if (pass.job().isValid()) {
      recovery.restart();
      Scaling.retireSurplus(pass);
      Accessories.keep(pass);
      Launch.createMissing(pass);
    }
    Removal.retireDepartedSuccesses(pass);
    Removal.deleteRetired(pass);
    State state = Progress.stateOf(pass);
    return pass.conclude(state, Explanation.of(pass, state));
  }
}
