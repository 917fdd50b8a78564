package io.coxswain.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.model.status.ErrorReport;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.LogSanitizer;
import java.util.List;

/** An error that a log shows, which may or may not be the one that ended the program. */
record Finding(
    Priority priority,
    LogLine line,
    ReasonCode code,
    String summary,
    List<String> message,
    List<String> traceback) {

  /** How well a finding explains a failure, best first. */
  enum Priority {
    /** A fault of the hardware, from which any other error can follow. */
    DEVICE,
    /** An exception that reached the top of a process. */
    UNCAUGHT,
    /** A crash that the process reported itself. */
    CRASH,
    /** A launcher's report that a rank was killed. */
    KILLED_RANK,
    /** An exception that the program printed, or that ended one thread. */
    PRINTED,
    /** A launcher's report that a rank failed which did not say why. */
    SILENT_RANK,
    /** An exception that blames a peer. */
    VICTIM,
    /** Any other line that blames a peer. */
    VICTIM_LINE,
    /** An abort or an interrupt, which is also how libraries end a victim. */
    ABORT
  }

  static Finding ofLine(Priority priority, LogLine line, ReasonCode code, String summary) {
    return new Finding(priority, line, code, summary, List.of(line.text().strip()), List.of());
  }

  ErrorReport toReport() {
    return new ErrorReport(
        code,
        summary,
        head(String.join("\n", message).strip(), ErrorReport.MAX_MESSAGE_BYTES),
        LogSanitizer.tail(String.join("\n", traceback), ErrorReport.MAX_TRACEBACK_BYTES));
  }

  /** The start of a text with its line breaks, in at most {@code maxBytes} bytes of UTF-8. */
  static String head(String text, int maxBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    int end = Math.min(bytes.length, maxBytes);
    while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8);
  }
}
