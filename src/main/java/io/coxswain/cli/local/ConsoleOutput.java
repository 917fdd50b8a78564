package io.coxswain.cli.local;

import io.coxswain.local.node.NodeListener;
import io.coxswain.text.LogSanitizer;
import java.io.PrintWriter;

/**
 * Prints local mode's output. Coxswain's own lines start with an arrow, and a container's lines
 * start with its pod's name. Any thread may call it.
 */
public final class ConsoleOutput implements NodeListener {
  private final PrintWriter out;
  private int nameWidth;

  public ConsoleOutput(PrintWriter out) {
    this.out = out;
  }

  /** Removes terminal control sequences and control characters, except tabs and line breaks. */
  public static String printable(String text) {
    return LogSanitizer.printable(text);
  }

  /**
   * Indents every line after the first, so that text from a job cannot forge a line of Coxswain's.
   */
  @Override
  public synchronized void notice(String text) {
    print("==> " + printable(text).strip().replace("\n", "\n    "));
  }

  @Override
  public synchronized void output(Source source, String line) {
    String name =
        (source.namespace().equals("default") ? "" : source.namespace() + "/")
            + source.pod()
            + (source.main() ? "" : ":" + source.container());
    nameWidth = Math.max(nameWidth, name.length());
    // A progress bar redraws itself after each carriage return, so only its last state is printed.
    String text = line.stripTrailing();
    String lastDrawn = text.substring(text.lastIndexOf('\r') + 1);
    print(name + " ".repeat(nameWidth - name.length()) + " | " + printable(lastDrawn));
  }

  private void print(String line) {
    out.println(line);
    out.flush();
  }
}
