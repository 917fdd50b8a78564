package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.settings.Setting;
import java.util.Optional;

/**
 * How a job's gang restarts. It is stored when the job starts, because its pods are built for it.
 */
public record RestartMode(
    @CrdSchemaHint("The coxswain.io/restart setting that the job started with.") String setting,
    @CrdSchemaHint("Why the job gets new pods although that is in-place.") String fallback) {

  public static RestartMode of(Setting.Restart setting) {
    return new RestartMode(Setting.spell(setting), "");
  }

  /** The mode of a job that cannot restart in place, for a cause that is given as a clause. */
  public static RestartMode fallingBack(String cause) {
    return new RestartMode(Setting.spell(Setting.Restart.IN_PLACE), cause);
  }

  public boolean isInPlace() {
    return equals(of(Setting.Restart.IN_PLACE));
  }

  public Optional<KubernetesEvent> warning() {
    return fallback.isEmpty()
        ? Optional.empty()
        : Optional.of(
            KubernetesEvent.warning(
                "InPlaceUnavailable",
                "The job restarts with new pods and not in place, because " + fallback));
  }
}
