package io.coxswain.cli.logs;

import io.coxswain.text.LogSanitizer;
import io.coxswain.text.MessageText;
import java.io.PrintWriter;
import java.util.List;

/**
 * Prints log lines after the names of their replicas, as local mode does. Coxswain's own lines
 * start with an arrow, so a job cannot forge one. Only the command's thread uses it.
 */
final class LogPrinter {
  private final PrintWriter out;
  private final boolean timestamps;
  private int width;

  LogPrinter(PrintWriter out, boolean timestamps) {
    this.out = out;
    this.timestamps = timestamps;
  }

  /** Makes room for a prefix before its first line, so that earlier lines align with it. */
  void reserve(String prefix) {
    width = Math.max(width, MessageText.oneLine(prefix).length());
  }

  void heading(String text) {
    out.print("==> " + MessageText.oneLine(text) + "\n");
  }

  void line(String prefix, TimedLine line) {
    String text = LogSanitizer.line(line.text());
    line(prefix, timestamps ? line.time() + " " + text : text);
  }

  void savedText(String prefix, List<String> lines) {
    lines.forEach(line -> line(MessageText.oneLine(prefix), LogSanitizer.line(line)));
  }

  /** Writes what has been printed, and returns whether the output is still open. */
  boolean flush() {
    return !out.checkError();
  }

  private void line(String prefix, String text) {
    out.print(prefix + " ".repeat(Math.max(0, width - prefix.length())) + " | " + text + "\n");
  }
}
