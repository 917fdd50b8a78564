package io.coxswain.framework;

import io.coxswain.agent.WrapperRequirements;
import io.coxswain.model.Workload;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.status.RestartMode;
import io.coxswain.text.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Decides whether a job that asks to restart in place can, and warns if it cannot. */
final class RestartModeReader {
  private RestartModeReader() {}

  static RestartMode read(
      JobReadContext job, JsonNode metadata, Workload workload, RecoveryPolicy recovery) {
    RestartMode wanted = RestartMode.of(job.settings().get(Setting.RESTART));
    RestartMode stored = job.status().recovery().restart();
    if (!wanted.isInPlace() || !job.problems().isEmpty() || job.awaited() != null) {
      return wanted;
    }
    if (stored != null && !stored.fallback().isEmpty()) {
      return stored;
    }
    if (recovery.gang().isEmpty()) {
      if (job.settings().origin(Setting.RESTART) == Settings.Origin.ANNOTATION) {
        job.warn(
            Setting.RESTART,
            "SettingIgnored",
            Setting.RESTART.annotation() + " has no effect, because each replica restarts alone");
      }
      return wanted;
    }
    RestartMode mode =
        obstacle(metadata, workload, recovery).map(RestartMode::fallingBack).orElse(wanted);
    mode.warning().ifPresent(warning -> job.warn(warning.reason(), warning.message()));
    return mode;
  }

  private static Optional<String> obstacle(
      JsonNode metadata, Workload workload, RecoveryPolicy recovery) {
    if (metadata.path("ownerReferences").valueStream().anyMatch(RestartModeReader::isKatibTrial)) {
      return Optional.of(
          "it is a Katib trial, whose collector ends with the container's first run");
    }
    if (!workload.traits().needsNewPods().isEmpty()) {
      return Optional.of(workload.traits().needsNewPods());
    }
    return workload.roles().stream()
        .filter(role -> role.replicas() > 0 && recovery.gang().contains(role.key()))
        .flatMap(role -> WrapperRequirements.unmetBy(role).stream())
        .findFirst();
  }

  private static boolean isKatibTrial(JsonNode owner) {
    return Json.text(owner, "kind").equals("Trial")
        && Json.text(owner, "apiVersion").startsWith("kubeflow.org/");
  }
}
