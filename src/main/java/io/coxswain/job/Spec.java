package io.coxswain.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest asks for, with defaults applied. A spec with problems is still read as far as it
 * goes, so that a bad edit does not blind the operator to a running job.
 *
 * @param scheduling null unless the operator works with a gang scheduler
 * @param scalable its kind has the {@code scale} subresource
 */
public record Spec(
    Workload workload,
    RunPolicy runPolicy,
    Settings settings,
    RecoveryChoice recovery,
    @Nullable Scheduling scheduling,
    boolean scalable,
    List<Problem> problems,
    List<Notice> warnings) {

  Spec withRecovery(RecoveryChoice other) {
    return new Spec(workload, runPolicy, settings, other, scheduling, scalable, problems, warnings);
  }
}
