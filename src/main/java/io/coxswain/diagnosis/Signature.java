package io.coxswain.diagnosis;

import io.coxswain.model.status.ReasonCode;
import java.util.List;

/**
 * One kind of error, and the phrases by which it is known. Phrases are plain lower-case text, not
 * patterns, so that no row can make a search slow.
 *
 * @param summary our words for the error, or empty to name the exception's type
 * @param phrases one of these must be in the error's type or message
 * @param context if any are given, one must also be there, or in the innermost frame's path
 * @param standsAlone whether a phrase counts on any line, and not only in an error's message
 */
record Signature(
    ReasonCode code,
    String summary,
    Basis basis,
    List<String> phrases,
    List<String> context,
    boolean standsAlone) {

  /** Where a row's phrases come from. */
  enum Basis {
    /** At least one of its phrases is in the stored logs of real failures. */
    LOGS,
    /** It was written from documentation and public reports, and never seen in a run. */
    DOCS
  }

  /** Makes a row. A {@code |} separates the phrases. */
  static Signature row(ReasonCode code, String summary, Basis basis, String phrases) {
    return new Signature(code, summary, basis, split(phrases), List.of(), false);
  }

  Signature within(String places) {
    return new Signature(code, summary, basis, phrases, split(places), standsAlone);
  }

  Signature onAnyLine() {
    return new Signature(code, summary, basis, phrases, context, true);
  }

  boolean matches(String lowerCaseText, String path) {
    return containsAny(lowerCaseText, phrases)
        && (context.isEmpty() || containsAny(lowerCaseText, context) || containsAny(path, context));
  }

  private static boolean containsAny(String text, List<String> phrases) {
    for (String phrase : phrases) {
      if (text.contains(phrase)) {
        return true;
      }
    }
    return false;
  }

  private static List<String> split(String phrases) {
    return List.of(phrases.split("\\|"));
  }
}
