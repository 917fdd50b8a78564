package io.coxswain.model;

import io.coxswain.model.status.RecoveryPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest asks for, with defaults applied. A spec with problems is still read as far as it
 * goes, so that a bad edit does not blind the operator to a running job.
 *
 * @param scheduling null unless the operator works with a gang scheduler
 * @param scalable its kind has the {@code scale} subresource
 */
public record JobSpec(
    Workload workload,
    RunPolicy runPolicy,
    Settings settings,
    RecoveryPolicy recovery,
    @Nullable GangScheduling scheduling,
    boolean scalable,
    List<SpecProblem> problems,
    List<KubernetesEvent> warnings) {

  JobSpec withRecovery(RecoveryPolicy other) {
    return new JobSpec(
        workload, runPolicy, settings, other, scheduling, scalable, problems, warnings);
  }
}
