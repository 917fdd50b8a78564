package io.coxswain.model;

import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.status.RestartMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest asks for, with defaults applied. An invalid spec is still read as far as
 * possible, so that the operator can keep track of a running job after a bad edit.
 *
 * @param scheduling null unless the operator is configured with a gang scheduler
 * @param scalable whether the job's kind has the {@code scale} subresource
 * @param problems why the job cannot run; empty if it is valid
 * @param warnings mistakes in the manifest that do not stop the job
 * @param labels those of the job itself
 * @param restartRequest the last one that was made, which may have been carried out
 */
public record JobSpec(
    Workload workload,
    RunPolicy runPolicy,
    Settings settings,
    RecoveryPolicy recovery,
    RestartMode restart,
    @Nullable GangScheduling scheduling,
    boolean scalable,
    List<SpecProblem> problems,
    List<SpecWarning> warnings,
    Map<String, String> labels,
    @Nullable RestartRequest restartRequest) {

  JobSpec withRecovery(RecoveryPolicy other) {
    return new JobSpec(
        workload,
        runPolicy,
        settings,
        other,
        restart,
        scheduling,
        scalable,
        problems,
        warnings,
        labels,
        restartRequest);
  }
}
