package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.model.SpecProblem;
import io.coxswain.text.MessageText;
import java.util.Locale;

/**
 * An error, a warning or a note about one object.
 *
 * @param field the field's path, or empty if the finding is about the whole object
 * @param text what is wrong and how to fix it
 */
public record Finding(Manifest manifest, Severity severity, String field, String text) {

  /**
   * How serious a finding is. An error means that the object would be refused, or that its job
   * would fail or never start.
   */
  public enum Severity {
    ERROR,
    WARNING,
    NOTE
  }

  static Finding error(Manifest manifest, SpecProblem problem) {
    return new Finding(
        manifest, Severity.ERROR, problem.field(), problem.message() + "; " + problem.remedy());
  }

  static Finding warning(Manifest manifest, String field, String text) {
    return new Finding(manifest, Severity.WARNING, field, text);
  }

  static Finding note(Manifest manifest, String text) {
    return new Finding(manifest, Severity.NOTE, "", text);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  public int line() {
    return manifest.lineOf(field);
  }

  /** Formats the finding as {@code file:line: severity: text}, which editors can link to. */
  @Override
  public String toString() {
    return MessageText.oneLine(
        "%s:%d: %s: %s: %s%s"
            .formatted(
                manifest.file(),
                line(),
                severity.name().toLowerCase(Locale.ROOT),
                manifest,
                field.isEmpty() ? "" : field + ": ",
                text));
  }
}
