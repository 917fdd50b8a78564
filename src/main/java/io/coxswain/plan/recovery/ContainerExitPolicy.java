package io.coxswain.plan.recovery;

import io.coxswain.model.settings.Setting;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.Reason;
import java.util.Optional;

/** Decides whether the exits that kubelets retry end the job. */
final class ContainerExitPolicy {
  private ContainerExitPolicy() {}

  /**
   * The job's failure, if an exit is fatal, is one futile restart too many, or spends its limit.
   */
  static Optional<JobOutcome> outcome(PlanContext context, Classification classification) {
    FutileRestartPolicy futileRestarts = new FutileRestartPolicy(context);
    return classification.containerExits().stream()
        .flatMap(exit -> ifFatal(context, exit).or(() -> futileRestarts.outcomeOf(exit)).stream())
        .findFirst()
        .or(() -> BackoffLimitPolicy.tooManyContainerRestarts(context));
  }

  private static Optional<JobOutcome> ifFatal(PlanContext context, ContainerExit exit) {
    Reason reason = new FailureReason.LogMatched(exit.reason(), Setting.FATAL_ON_LOG);
    return exit.fatal()
        ? Optional.of(JobOutcome.failed(context.now(), reason).blaming(exit.pod().name()))
        : Optional.empty();
  }
}
