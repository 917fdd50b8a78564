package io.coxswain.cli.local;

import io.coxswain.local.node.NodeListener;
import io.coxswain.text.LogSanitizer;
import java.io.PrintWriter;

/** What the user sees: our own lines behind an arrow, and each replica's behind its name. */
public final class ConsoleOutput implements NodeListener {
  private final PrintWriter out;
  private int nameWidth;

  public ConsoleOutput(PrintWriter out) {
    this.out = out;
  }

  /** The text without anything that a terminal would act on, but for tabs and line ends. */
  public static String printable(String text) {
    return LogSanitizer.printable(text);
  }

  /** Later lines are indented, so that text from a job cannot pass for a line of ours. */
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
    // A progress bar redraws itself after each carriage return. Its last state is enough.
    String text = line.stripTrailing();
    String lastDrawn = text.substring(text.lastIndexOf('\r') + 1);
    print(name + " ".repeat(nameWidth - name.length()) + " | " + printable(lastDrawn));
  }

  private void print(String line) {
    out.println(line);
    out.flush();
  }
}
