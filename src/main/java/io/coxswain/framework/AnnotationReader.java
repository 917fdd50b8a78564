package io.coxswain.framework;

import io.coxswain.model.RestartRequest;
import io.coxswain.model.Role;
import io.coxswain.model.SpecProblem;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.Workload;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RestartMode;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a job's {@code coxswain.io/} annotations, which override the administrator's defaults. */
final class AnnotationReader {
  private AnnotationReader() {}

  static String fieldOf(Setting<?> setting) {
    return "metadata.annotations[" + setting.annotation() + "]";
  }

  static Settings read(
      JsonNode annotations,
      Settings defaults,
      JobStatus status,
      List<SpecProblem> problems,
      List<SpecWarning> warnings) {
    Settings settings = defaults;
    for (String annotation : annotations.propertyNames()) {
      Setting<?> setting = settingOf(annotation).orElse(null);
      if (setting == null) {
        hintFor(annotation).map(hint -> unknown(annotation, hint)).ifPresent(warnings::add);
        continue;
      }
      String text = annotations.path(annotation).asString("");
      try {
        settings = settings.with(setting, text, Settings.Origin.ANNOTATION);
      } catch (IllegalArgumentException e) {
        problems.add(
            new SpecProblem(
                fieldOf(setting),
                MessageText.quote(text) + " is not valid",
                String.valueOf(e.getMessage())));
      }
    }
    return pinToStart(settings, status, warnings);
  }

  /** Null if the job has none. One that cannot be read gives a warning. */
  static @Nullable RestartRequest restartRequest(JobReadContext job, JsonNode metadata) {
    String text = Json.text(metadata.path("annotations"), RestartRequest.ANNOTATION);
    RestartRequest request = RestartRequest.parse(text).orElse(null);
    if (request == null && !text.isEmpty()) {
      job.warn(
          "SettingIgnored",
          "%s is ignored, because %s is not of the form UID/ATTEMPT"
              .formatted(RestartRequest.ANNOTATION, MessageText.quote(text)));
    }
    return request;
  }

  /**
   * Warns of a setting that was put in the job's labels or in a pod template, where it would be
   * silently ignored.
   */
  static void warnOfMisplacedSettings(JobReadContext job, JsonNode metadata, Workload workload) {
    warnOfSettingsIn(job, metadata.path("labels"), "the job's labels");
    for (Role role : workload.roles()) {
      if (role.template().json().contains(Setting.PREFIX)) {
        JsonNode annotations = role.template().newBuilder().metadata().path("annotations");
        warnOfSettingsIn(job, annotations, "the pod template of " + role.name());
      }
    }
  }

  private static void warnOfSettingsIn(JobReadContext job, JsonNode entries, String place) {
    for (String key : entries.propertyNames()) {
      Setting<?> setting = settingOf(key).orElse(null);
      if (setting != null && !job.settings().text(setting).equals(Json.text(entries, key))) {
        job.warn(
            "SettingIgnored",
            key + " is ignored in " + place + "; put it in the job's own metadata.annotations");
      }
    }
  }

  private static Optional<Setting<?>> settingOf(String annotation) {
    return Setting.ALL.stream().filter(known -> known.annotation().equals(annotation)).findFirst();
  }

  /** Suggests what an unknown annotation was meant to be. Empty if it is no mistake. */
  private static Optional<String> hintFor(String annotation) {
    String prefix = annotation.substring(0, annotation.indexOf('/') + 1);
    if (annotation.equals(RestartRequest.ANNOTATION)
        || Choices.closest(prefix, List.of(Setting.PREFIX)).isEmpty()) {
      return Optional.empty();
    }
    Optional<String> guess =
        Choices.closest(annotation.substring(prefix.length()), Setting.names())
            .map(known -> "did you mean " + Setting.PREFIX + known + "?");
    return guess.isEmpty() && prefix.equalsIgnoreCase(Setting.PREFIX)
        ? Optional.of("the settings are " + String.join(", ", Setting.names()))
        : guess;
  }

  private static SpecWarning unknown(String annotation, String hint) {
    return new SpecWarning(
        annotation,
        "UnknownAnnotation",
        "The annotation " + MessageText.quote(annotation) + " is ignored; " + hint);
  }

  /**
   * Keeps the settings that the job started with and that its running pods depend on. They hold
   * their peers' addresses, and they have a wrapper or not.
   */
  private static Settings pinToStart(
      Settings settings, JobStatus status, List<SpecWarning> warnings) {
    boolean started = status.startTime() != null;
    String service =
        started && status.coxswain() == null
            ? Setting.SERVICE.builtIn()
            : status.recovery().service();
    RestartMode stored = status.recovery().restart();
    String unrecorded = started ? Setting.RESTART.builtIn() : "";
    return pin(
        pin(settings, Setting.SERVICE, service, warnings),
        Setting.RESTART,
        stored == null ? unrecorded : stored.setting(),
        warnings);
  }

  /** Nothing is pinned by an empty value, or by one that this release does not know. */
  private static <E extends Enum<E>> Settings pin(
      Settings settings, Setting<E> setting, String kept, List<SpecWarning> warnings) {
    E wanted = settings.get(setting);
    if (Arrays.stream(wanted.getDeclaringClass().getEnumConstants())
        .noneMatch(other -> other != wanted && Setting.spell(other).equals(kept))) {
      return settings;
    }
    if (settings.origin(setting) == Settings.Origin.ANNOTATION) {
      warnings.add(
          new SpecWarning(
              setting.annotation(),
              "SettingIgnored",
              setting.annotation() + " stays " + kept + ", as it was when the job started"));
    }
    return settings.with(setting, kept, Settings.Origin.STATUS);
  }
}
