package io.coxswain.diagnosis;

import io.coxswain.diagnosis.Finding.Priority;
import io.coxswain.model.status.ErrorReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the error that ended a program in the end of its log. */
public final class ErrorFinder {
  /** A traceback names a file and a line, so it wins over a line that reports the same kind. */
  private static final Comparator<Finding> BEST_FIRST =
      Comparator.comparing(Finding::priority)
          .thenComparing(ErrorFinder::lacksTracebackOfItsFault)
          .thenComparingInt(ErrorFinder::order);

  private ErrorFinder() {}

  /** Empty if the log shows no error that explains this exit. */
  public static Optional<ErrorReport> find(String log, int exitCode) {
    if (exitCode == 0) {
      return Optional.empty();
    }
    List<LogLine> lines = LogLine.split(log);
    TrainingOutput training = new TrainingOutput(lines);
    LauncherReports launcher = new LauncherReports(lines, training);
    List<Finding> findings =
        new ArrayList<>(new PythonErrors(lines, training, launcher, exitCode).find());
    findings.addAll(CrashReports.find(lines, training));
    findings.addAll(launcher.findings());
    return findings.stream()
        .filter(finding -> !launcher.restartedAfter(finding.line()))
        .min(BEST_FIRST)
        .map(Finding::toReport);
  }

  private static boolean lacksTracebackOfItsFault(Finding finding) {
    return finding.priority() == Priority.DEVICE && finding.traceback().isEmpty();
  }

  /**
   * The first of several fatal errors led to the others. But a program can print any number of
   * exceptions and go on, so of those the last is the one that it gave up on.
   */
  private static int order(Finding finding) {
    int number = finding.line().number();
    return finding.priority() == Priority.PRINTED && !finding.traceback().isEmpty()
        ? -number
        : number;
  }
}
