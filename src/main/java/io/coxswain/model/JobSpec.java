package io.coxswain.model;

import io.coxswain.model.observed.ObjectReference;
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
 * @param scheduling null unless the job gets a PodGroup
 * @param scalable whether the job's kind has the {@code scale} subresource
 * @param problems why the job cannot run; empty if it is valid
 * @param warnings mistakes in the manifest that do not stop the job
 * @param labels those of the job itself
 * @param awaited an object that the job refers to and has no snapshot of yet. Until it has, its
 *     workload has no roles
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
    @Nullable ObjectReference awaited,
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
        awaited,
        restartRequest);
  }
}
