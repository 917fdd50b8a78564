package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.model.SpecProblem;
import io.coxswain.text.Words;
import java.util.Locale;

/**
 * Something wrong with an object, or worth knowing about it.
 *
 * @param field empty if it is about the whole object
 * @param text the fault and its remedy
 */
public record Finding(Manifest manifest, Severity severity, String field, String text) {

  /** An error would get the object refused, or its job failed or stuck. */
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

  public static Finding note(Manifest manifest, String text) {
    return new Finding(manifest, Severity.NOTE, "", text);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  public int line() {
    return manifest.lineOf(field);
  }

  /** One line, in the form that editors know from compilers. */
  @Override
  public String toString() {
    return Words.oneLine(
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
