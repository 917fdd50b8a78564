package io.coxswain.progress;

import io.coxswain.text.LogSanitizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Splits a raw line into the texts that a terminal would have shown one after another. */
final class Redraws {
  /** Only this many redraws at the end of a line are read. */
  static final int MAX_REDRAWS = 8;

  /** Only this many characters at the start of a redraw are read. */
  static final int MAX_LENGTH = 2048;

  /** tqdm writes this after a bar, and the program's next output follows on the same line. */
  private static final String CURSOR_UP = "\u001b[A";

  private Redraws() {}

  /** The line's last redraws, oldest first, without control sequences. */
  static List<String> of(String line) {
    Deque<String> redraws = new ArrayDeque<>();
    int end = line.length();
    int examined = 0;
    for (int at = end - 1; at >= -1 && examined < MAX_REDRAWS; at--) {
      int separator = at < 0 ? 1 : separatorLength(line, at);
      if (separator == 0) {
        continue;
      }
      if (at + separator < end) {
        examined++;
        String text = LogSanitizer.printable(shortened(line, at + separator, end));
        if (!text.isBlank()) {
          redraws.addFirst(text);
        }
      }
      end = at;
    }
    return List.copyOf(redraws);
  }

  private static int separatorLength(String line, int at) {
    return switch (line.charAt(at)) {
      case '\r', '\n', '\b' -> 1;
      case '\u001b' -> line.startsWith(CURSOR_UP, at) ? CURSOR_UP.length() : 0;
      default -> 0;
    };
  }

  /**
   * A number that the limit would cut in two is left out, as its first digits are another count.
   */
  private static String shortened(String line, int start, int end) {
    int cut = Math.min(end, start + MAX_LENGTH);
    while (cut < end && cut > start && "0123456789,".indexOf(line.charAt(cut - 1)) >= 0) {
      cut--;
    }
    return line.substring(start, cut);
  }
}
