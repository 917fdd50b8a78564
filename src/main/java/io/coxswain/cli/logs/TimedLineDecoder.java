package io.coxswain.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.text.MessageText;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits one response of the log API, read with timestamps, into lines. One thread uses it. */
final class TimedLineDecoder {
  /** A longer line is split, so that one with no end cannot fill the memory. */
  static final int MAX_LINE_BYTES = 64 * 1024;

  private final Consumer<TimedLine> lines;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  /** The time of a line whose first part has been passed on. */
  private @Nullable Instant continued;

  private String error = "";

  TimedLineDecoder(Consumer<TimedLine> lines) {
    this.lines = lines;
  }

  void accept(byte[] chunk) {
    for (byte next : chunk) {
      boolean beginsCharacter = (next & 0xC0) != 0x80;
      if (next == '\n') {
        passOn(false);
        continue;
      }
      if (line.size() >= MAX_LINE_BYTES + (beginsCharacter ? 0 : 3)) {
        passOn(true);
      }
      line.write(next);
    }
  }

  /**
   * Ends a response that is complete, and returns any text that had no timestamp. That is how a
   * kubelet reports an error after it has sent status 200.
   */
  String end() {
    if (line.size() > 0) {
      passOn(false);
    }
    return error;
  }

  private void passOn(boolean goesOn) {
    String text = line.toString(UTF_8);
    line.reset();
    Instant time = continued;
    if (time == null) {
      int space = text.indexOf(' ');
      try {
        time = Instant.parse(space < 0 ? text : text.substring(0, space));
        text = space < 0 ? "" : text.substring(space + 1);
      } catch (DateTimeParseException e) {
        error = MessageText.head(text, 300);
        return;
      }
    }
    continued = goesOn ? time : null;
    lines.accept(new TimedLine(time, text));
  }
}
