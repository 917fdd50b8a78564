package io.coxswain.model.observed;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has been read from a job's logs. The planner never sees their text.
 *
 * @param activity by the pod's UID
 * @param diagnoses by the {@link LogRequest#key} of the run that failed
 * @param lastStepRead the latest of the reads that find out how far a run got before it ended
 */
public record ObservedLogs(
    Map<String, LogActivity> activity,
    Map<String, LogDiagnosis> diagnoses,
    @Nullable LastStepRead lastStepRead) {
  public static final ObservedLogs NONE = new ObservedLogs(Map.of(), Map.of(), null);

  /**
   * A read of a job's steps that was made because a run had ended.
   *
   * @param trigger identifies that end
   */
  public record LastStepRead(String trigger, Instant requestedAt, boolean pending) {}

  /** Empty until the log has been asked for. */
  public Optional<LogDiagnosis> diagnosisOf(LogRequest log) {
    return Optional.ofNullable(diagnoses.get(log.key()));
  }
}
