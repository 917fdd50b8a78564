package io.coxswain.metrics;

import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.view.JobView;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Counts the restarts and outcomes of one kind of job by reason code.
 *
 * <p>The expected series are registered at zero, because Prometheus's {@code increase()} misses the
 * first increment of a series that starts above zero. Any other code gets its series on first use.
 */
final class ReasonCounters {
  /** The ways in which a pod can fail or be disrupted. Each can restart a job or fail it. */
  private static final Set<ReasonCode> POD_REASONS =
      EnumSet.range(ReasonCode.POD_FAILED, ReasonCode.EXITED_AFTER_DISRUPTION);

  private static final Set<ReasonCode> JOB_FAILURE_REASONS =
      EnumSet.range(ReasonCode.INVALID_SPEC, ReasonCode.FAILED_AFTER_TRAINING);

  private static final Set<ReasonCode> SUCCESS_REASONS =
      EnumSet.of(ReasonCode.COMPLETED, ReasonCode.FINISH_TIMEOUT_EXCEEDED);

  private final MeterRegistry registry;
  private final String framework;

  ReasonCounters(MeterRegistry registry, String framework) {
    this.registry = registry;
    this.framework = framework;
    restarts(ReasonCode.UNKNOWN);
    restarts(ReasonCode.RESTART_REQUESTED);
    POD_REASONS.forEach(this::restarts);
    POD_REASONS.forEach(reason -> finished(JobState.FAILED, reason));
    JOB_FAILURE_REASONS.forEach(reason -> finished(JobState.FAILED, reason));
    SUCCESS_REASONS.forEach(reason -> finished(JobState.SUCCEEDED, reason));
  }

  void count(JobTransition transition) {
    transition
        .restartsByReason()
        .forEach((reason, count) -> restarts(reason).increment(count.doubleValue()));
    for (JobState outcome : List.of(JobState.SUCCEEDED, JobState.FAILED)) {
      if (transition.entered(outcome)) {
        finished(outcome, transition.reason()).increment();
      }
    }
  }

  private Counter restarts(ReasonCode reason) {
    return MetricDefinition.RESTARTS_BY_REASON.counter(registry, framework, reason.toString());
  }

  private Counter finished(JobState outcome, ReasonCode reason) {
    return MetricDefinition.FINISHED.counter(
        registry, framework, JobView.displayName(outcome), reason.toString());
  }
}
