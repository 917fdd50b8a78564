package io.coxswain.framework;

import io.coxswain.model.Role;
import io.coxswain.model.SpecProblem;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.Workload;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Optional;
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
    return pinServiceSetting(settings, status, warnings);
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

  /** Suggests what an unknown annotation was meant to be. Empty if it belongs to another tool. */
  private static Optional<String> hintFor(String annotation) {
    String prefix = annotation.substring(0, annotation.indexOf('/') + 1);
    if (Choices.closest(prefix, List.of(Setting.PREFIX)).isEmpty()) {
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
   * Keeps the {@code service} setting that the job started with. It cannot change later, because
   * running pods already hold their peers' addresses.
   */
  private static Settings pinServiceSetting(
      Settings settings, JobStatus status, List<SpecWarning> warnings) {
    boolean startedByKubeflow = status.coxswain() == null && status.startTime() != null;
    String kept = startedByKubeflow ? Setting.SERVICE.builtIn() : status.recovery().service();
    if (kept.isEmpty() || kept.equals(Setting.spell(settings.get(Setting.SERVICE)))) {
      return settings;
    }
    if (settings.origin(Setting.SERVICE) == Settings.Origin.ANNOTATION) {
      warnings.add(
          new SpecWarning(
              Setting.SERVICE.annotation(),
              "SettingIgnored",
              Setting.SERVICE.annotation()
                  + " stays "
                  + kept
                  + ", as it was when the job started"));
    }
    return settings.with(Setting.SERVICE, kept, Settings.Origin.STATUS);
  }
}
