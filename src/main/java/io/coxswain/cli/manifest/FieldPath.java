package io.coxswain.cli.manifest;

import io.coxswain.text.MessageText;
import java.util.regex.Pattern;

/** Builds field paths such as {@code spec.containers[0].resources.limits[nvidia.com/gpu]}. */
public final class FieldPath {
  private static final Pattern PLAIN = Pattern.compile("[\\w-]{1,80}");
  private static final int MAX_KEY_BYTES = 320;

  private FieldPath() {}

  /** Appends a field to a path. The parent is empty for a top-level field. */
  public static String field(String parent, String name) {
    return parent.isEmpty() && PLAIN.matcher(name).matches() ? name : parent + step(name);
  }

  public static String item(String parent, int index) {
    return parent + "[" + index + "]";
  }

  static String step(String name) {
    return PLAIN.matcher(name).matches()
        ? "." + name
        : "[" + MessageText.head(name, MAX_KEY_BYTES) + "]";
  }
}
