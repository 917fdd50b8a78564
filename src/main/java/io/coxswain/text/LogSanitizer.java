package io.coxswain.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Removes terminal control sequences from a program's output, and keeps its line breaks. */
public final class LogSanitizer {
  private static final Pattern CONTROLS =
      Pattern.compile(
          "\\e\\[[0-?]*+[ -/]*+[@-~]" // colours and cursor movement
              + "|\\e][^\\a\\e\\n]*+(?:\\a|\\e\\\\)" // titles and links
              + "|[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t\\n]]");

  private static final Pattern CONTROLS_IN_JSON =
      Pattern.compile("[\\x7F-\\x9F\\u202A-\\u202E\\u2066-\\u2069]");

  private LogSanitizer() {}

  /** Removes whatever a terminal would act on, except tabs and line breaks. */
  public static String printable(String text) {
    return CONTROLS.matcher(text).replaceAll("");
  }

  /** What a terminal would be left showing of one line. */
  public static String line(String text) {
    return printable(lastDrawn(text));
  }

  /** Escapes what a terminal would act on and JSON allows in a string. The value stays the same. */
  public static String escapeJson(String json) {
    return CONTROLS_IN_JSON
        .matcher(json)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  /** The printable end of a log, in at most {@code maxBytes} bytes of UTF-8. */
  public static String tail(String log, int maxBytes) {
    String lines =
        Arrays.stream(log.split("\n")).map(LogSanitizer::lastDrawn).collect(joining("\n"));
    byte[] text = printable(lines).stripTrailing().getBytes(UTF_8);
    int start = Math.max(0, text.length - maxBytes);
    while (start < text.length && (text[start] & 0xC0) == 0x80) {
      start++;
    }
    return new String(text, start, text.length - start, UTF_8);
  }

  /** The printable end of a log, in at most so many lines and bytes. */
  public static String tail(String log, int maxLines, int maxBytes) {
    List<String> lines = tail(log, maxBytes).lines().toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - maxLines), lines.size()));
  }

  /** A progress bar redraws its line after each carriage return, so only its last state is kept. */
  private static String lastDrawn(String line) {
    String text = line.stripTrailing();
    return text.substring(text.lastIndexOf('\r') + 1);
  }
}
