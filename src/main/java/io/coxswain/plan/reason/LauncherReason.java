package io.coxswain.plan.reason;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.text.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A launcher is restarted because of a worker that it lost. The job names that worker.
 *
 * @param loss the worker's entry in the history
 * @param outlivedBy set if the launcher has not exited, to how long it was given
 */
public record LauncherReason(RecoveryStatus.Restart loss, @Nullable Duration outlivedBy)
    implements Reason {

  @Override
  public ReasonCode code() {
    return requireNonNullElse(loss.reason(), ReasonCode.UNKNOWN);
  }

  @Override
  public String message() {
    return loss.cause()
        + (outlivedBy == null
            ? ". The launcher then exited"
            : ". The launcher did not exit within %s, so it is taken to hang. If it is elastic, set %s: replica"
                .formatted(Durations.format(outlivedBy), Setting.RECOVERY.annotation()));
  }
}
