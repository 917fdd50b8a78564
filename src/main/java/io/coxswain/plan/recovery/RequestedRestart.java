package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;

/**
 * Carries out a {@link RestartRequest}: all replicas start afresh, at no cost and with no delay.
 */
public final class RequestedRestart {
  public static final RestartCause CAUSE =
      new RestartCause(
          new PodLocation("", ""), new PodEndReason.RestartRequested(), false, null, "");

  private RequestedRestart() {}

  /**
   * A request waits while the job is invalid, because no pod could be built for the next attempt.
   */
  public static boolean isDue(Job job) {
    return job.spec().restartRequest() != null
        && job.isRunnable()
        && RestartRequest.of(job).equals(job.spec().restartRequest());
  }

  /** The user may have fixed what made the job fail, so its runs of failures are forgotten. */
  public static PlanContext apply(PlanContext context) {
    return RestartRecorder.beginNextAttempt(context, CAUSE, 0, new RetryDelay(0, context.now()));
  }
}
