package io.coxswain.framework;

import io.coxswain.job.Notice;
import io.coxswain.job.Problem;
import io.coxswain.job.Setting;
import io.coxswain.job.Settings;
import io.coxswain.job.Status;
import io.coxswain.job.Words;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Reads a job's {@code coxswain.io/} annotations over the administrator's defaults. */
final class Annotations {
  private Annotations() {}

  static String fieldOf(Setting<?> setting) {
    return "metadata.annotations[" + setting.annotation() + "]";
  }

  static Settings read(
      JsonNode annotations,
      Settings defaults,
      Status status,
      List<Problem> problems,
      List<Notice> warnings) {
    Settings settings = defaults;
    for (String annotation : annotations.propertyNames()) {
      if (!annotation.toLowerCase(Locale.ROOT).startsWith(Setting.PREFIX)) {
        continue;
      }
      String name = annotation.substring(Setting.PREFIX.length());
      Setting<?> setting =
          Setting.named(name).filter(known -> known.annotation().equals(annotation)).orElse(null);
      if (setting == null) {
        warnings.add(unknown(annotation, name));
        continue;
      }
      String text = annotations.path(annotation).asString("");
      try {
        settings = settings.with(setting, text, Settings.Origin.ANNOTATION);
      } catch (IllegalArgumentException e) {
        problems.add(
            new Problem(
                fieldOf(setting),
                Words.quote(text) + " is not valid",
                String.valueOf(e.getMessage())));
      }
    }
    return keepService(settings, status, warnings);
  }

  private static Notice unknown(String annotation, String name) {
    String hint =
        Words.closest(name, Setting.names())
            .map(known -> "did you mean " + Setting.PREFIX + known + "?")
            .orElse("the settings are " + String.join(", ", Setting.names()));
    return Notice.warning(
        "UnknownAnnotation", "The annotation " + Words.quote(annotation) + " is ignored; " + hint);
  }

  /** Running pods hold their peers' addresses, so these cannot change once a job has started. */
  private static Settings keepService(Settings settings, Status status, List<Notice> warnings) {
    boolean startedByKubeflow = status.coxswain() == null && status.startTime() != null;
    String kept = startedByKubeflow ? Setting.SERVICE.builtIn() : status.ledger().service();
    if (kept.isEmpty() || kept.equals(Setting.spell(settings.get(Setting.SERVICE)))) {
      return settings;
    }
    if (settings.origin(Setting.SERVICE) == Settings.Origin.ANNOTATION) {
      warnings.add(
          Notice.warning(
              "SettingIgnored",
              Setting.SERVICE.annotation()
                  + " stays "
                  + kept
                  + ", as it was when the job started"));
    }
    return settings.with(Setting.SERVICE, kept, Settings.Origin.STATUS);
  }
}
