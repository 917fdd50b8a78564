package io.coxswain.local.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Keeps the most recent output of one run of a container, in bounded memory. Any thread may use it.
 */
final class ContainerLog {
  static final int MAX_LINES = 10_000;
  static final int MAX_LINE_LENGTH = 16 * 1024;
  private static final int MAX_CHARACTERS = 2 * 1024 * 1024;

  // A kubelet's limits for a termination message that it takes from the log.
  private static final int TAIL_LINES = 80;
  private static final int TAIL_CHARACTERS = 2048;

  /** A line, numbered from 0. */
  record Line(long number, Instant time, String text) {}

  private final Deque<Line> lines = new ArrayDeque<>();
  private long written;
  private int characters;
  private boolean ended;

  /** Stores and echoes each line until the stream ends. An overlong line is split. */
  void readFrom(InputStream output, Consumer<String> echo) {
    Consumer<String> onLine = echo.andThen(this::append);
    StringBuilder line = new StringBuilder();
    try (Reader reader = new BufferedReader(new InputStreamReader(output, UTF_8))) {
      for (int c = reader.read(); c >= 0; c = reader.read()) {
        if (c == '\n'
            || (line.length() >= MAX_LINE_LENGTH && !Character.isLowSurrogate((char) c))) {
          onLine.accept(line.toString());
          line.setLength(0);
        }
        if (c != '\n') {
          line.append((char) c);
        }
      }
    } catch (IOException e) {
      line.append("[the rest of the output was lost: ").append(e.getMessage()).append(']');
    }
    if (!line.isEmpty()) {
      onLine.accept(line.toString());
    }
  }

  synchronized void end() {
    ended = true;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  /** The number of the line at which the last {@code count} lines begin. */
  synchronized long startOfLast(long count) {
    return Math.max(0, written - count);
  }

  /** The lines that are still kept, starting at this line number. */
  synchronized List<Line> from(long number) {
    return lines.stream().filter(line -> line.number() >= number).toList();
  }

  /** The end of the log, as a kubelet uses it for {@code FallbackToLogsOnError}. */
  synchronized String tail() {
    String text =
        from(startOfLast(TAIL_LINES)).stream()
            .map(line -> line.text() + "\n")
            .collect(Collectors.joining());
    int start = Math.max(0, text.length() - TAIL_CHARACTERS);
    return text.substring(
        start > 0 && Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start);
  }

  private synchronized void append(String text) {
    lines.addLast(new Line(written++, Instant.now(), text));
    characters += text.length();
    while (lines.size() > MAX_LINES || characters > MAX_CHARACTERS) {
      characters -= lines.removeFirst().text().length();
    }
  }
}
