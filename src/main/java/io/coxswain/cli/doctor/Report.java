package io.coxswain.cli.doctor;

import io.coxswain.text.MessageText;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.ExitCode;

/** Prints the findings of each check as they come, and remembers what the exit code should be. */
final class Report {
  static final int INCOMPLETE = 3;

  private final PrintWriter out;
  private final Set<Map.Entry<String, Finding>> printed = new HashSet<>();

  Report(PrintWriter out) {
    this.out = out;
  }

  /**
   * Runs a check, which passes its findings to the consumer. A denied read ends only that check.
   */
  void check(String subject, Consumer<Consumer<Finding>> check) {
    try {
      check.accept(finding -> add(subject, finding));
    } catch (UnreadableException e) {
      add(subject, e.finding());
    }
  }

  /** Several installations can lead to the same finding, which is printed once. */
  void add(String subject, Finding finding) {
    if (!printed.add(Map.entry(subject, finding))) {
      return;
    }
    String level = finding.level().name().toLowerCase(Locale.ROOT);
    out.println("%-8s %s: %s".formatted(level, subject, MessageText.oneLine(finding.text())));
    if (!finding.remedy().isEmpty()) {
      out.println("         " + MessageText.oneLine(finding.remedy()));
    }
  }

  /** Prints the summary, and returns the exit code. */
  int finish() {
    long errors = count(Finding.Level.ERROR);
    long unknown = count(Finding.Level.UNKNOWN);
    out.println(
        "%s, %s, %s not made"
            .formatted(
                MessageText.count(errors, "error"),
                MessageText.count(count(Finding.Level.WARNING), "warning"),
                MessageText.count(unknown, "check")));
    if (errors > 0) {
      return ExitCode.SOFTWARE;
    }
    return unknown > 0 ? INCOMPLETE : ExitCode.OK;
  }

  private long count(Finding.Level level) {
    return printed.stream().filter(each -> each.getValue().level() == level).count();
  }
}
