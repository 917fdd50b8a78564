package io.coxswain.plan;

import io.coxswain.model.observed.LogRequest;
import io.coxswain.plan.context.FollowUp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The logs that a plan asks to have read.
 *
 * @param activity those whose latest lines and steps are needed
 * @param failures those of failed containers, whose error is needed
 * @param lastStep set if a run has ended, and the step that it reached is needed at once
 */
public record LogReads(
    List<LogRequest> activity,
    List<LogRequest> failures,
    FollowUp.@Nullable ReadLastStep lastStep) {

  static LogReads of(List<FollowUp> followUps) {
    return new LogReads(
        FollowUp.select(followUps, FollowUp.ReadLog.class)
            .map(FollowUp.ReadLog::request)
            .distinct()
            .toList(),
        FollowUp.select(followUps, FollowUp.DiagnoseLog.class)
            .map(FollowUp.DiagnoseLog::request)
            .toList(),
        FollowUp.select(followUps, FollowUp.ReadLastStep.class).findFirst().orElse(null));
  }
}
