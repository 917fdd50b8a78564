package io.coxswain.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Loads a shell script in the form that a container's command can hold. */
final class InlineScript {
  private InlineScript() {}

  /**
   * Every pod carries a copy of the script, so its comments are dropped. Kubernetes expands {@code
   * $(NAME)} in a command, and reads {@code $$} as one dollar sign.
   */
  static String load(String name) {
    try (InputStream script = requireNonNull(InlineScript.class.getResourceAsStream(name))) {
      return new String(script.readAllBytes(), UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .collect(joining("\n"))
          .replace("$", "$$");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
