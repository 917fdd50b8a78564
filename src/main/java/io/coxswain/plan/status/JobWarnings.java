package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists what a job's owner should know about, although it does not stop the job. */
public final class JobWarnings {
  private static final int MAX_WARNINGS = 10;

  private static final KubernetesEvent EDITED_AFTER_FINISH =
      KubernetesEvent.warning(
          "EditedAfterFinish",
          "The job was edited after it had finished, which runs nothing; only"
              + " ttlSecondsAfterFinished and cleanPodPolicy still apply. To run it again, delete"
              + " it and create it anew");

  private JobWarnings() {}

  /** The warnings about an unfinished job's training and manifest. */
  static List<KubernetesEvent> of(Job job, RecoveryStatus recovery) {
    Stream<KubernetesEvent> training =
        Optional.ofNullable(recovery.progress())
            .map(ProgressStatus::lossNanSince)
            .map(
                step ->
                    KubernetesEvent.warning(
                        "LossIsNaN",
                        "The loss has been NaN since step "
                            + step
                            + ", so training has probably diverged"))
            .stream();
    Stream<KubernetesEvent> manifest =
        job.spec().warnings().stream()
            .map(warning -> KubernetesEvent.warning(warning.reason(), warning.message()));
    return Stream.of(training, ofRestarts(job, recovery), manifest)
        .flatMap(warnings -> warnings)
        .distinct()
        .limit(MAX_WARNINGS)
        .toList();
  }

  private static Stream<KubernetesEvent> ofRestarts(Job job, RecoveryStatus recovery) {
    List<KubernetesEvent> warnings = new ArrayList<>();
    job.restartMode(recovery).warning().ifPresent(warnings::add);
    if (!recovery.attempt().lateRestart().isEmpty()) {
      warnings.add(KubernetesEvent.warning("InPlaceTimeout", recovery.attempt().lateRestart()));
    }
    if (!recovery.avoidedNodes().isEmpty()) {
      warnings.add(
          KubernetesEvent.warning(
              "NodeAvoided",
              "New pods prefer other nodes to "
                  + MessageText.firstFew(recovery.avoidedNodes())
                  + ", where failures of this job began"));
    }
    return warnings.stream();
  }

  /**
   * Whether a finished job's spec has changed since it finished, and its status does not say so.
   */
  public static boolean hasUnreportedEdit(Job job) {
    RecoveryStatus recovery = job.status().recovery();
    return recovery.finishedGeneration() > 0
        && job.generation() > recovery.finishedGeneration()
        && !recovery.warnings().contains(EDITED_AFTER_FINISH.message());
  }

  /** The warning about an edit is the only change that a finished job's status can get. */
  public static StatusUpdate forFinishedJob(Job job) {
    if (!hasUnreportedEdit(job)) {
      return StatusUpdate.none(job);
    }
    RecoveryStatus recovery = job.status().recovery();
    List<String> warnings =
        Stream.concat(recovery.warnings().stream(), Stream.of(EDITED_AFTER_FINISH.message()))
            .toList();
    return new StatusUpdate(
        job.status().withRecovery(recovery.withWarnings(warnings)),
        List.of(EDITED_AFTER_FINISH),
        List.of());
  }
}
