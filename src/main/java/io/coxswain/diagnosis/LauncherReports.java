package io.coxswain.diagnosis;

import static io.coxswain.model.status.ReasonCode.KILLED_BY_SIGNAL;
import static io.coxswain.model.status.ReasonCode.PYTHON_EXCEPTION;

import io.coxswain.diagnosis.Finding.Priority;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what torchrun, torch.multiprocessing, mpirun and DeepSpeed say of how their ranks ended.
 */
final class LauncherReports {
  /**
   * The group is the signal that ended the first rank to fail. The last two rows, for MPICH and
   * DeepSpeed, were not checked against a run.
   */
  private static final List<Report> SIGNALS =
      List.of(
          new Report("failed (exitcode: -", "(\\d++)"),
          new Report(" terminated with signal ", "(\\w++)"),
          new Report(" exited on signal ", "(\\d++)"),
          new Report("APPLICATION TERMINATED WITH THE EXIT STRING: ", "[^(]*+\\(signal (\\d++)"),
          new Report(" exits with return code = -", "(\\d++)"));

  /** The group is the exit code of the first rank to fail. */
  private static final List<Report> EXITS =
      List.of(
          new Report("failed (exitcode: ", "(\\d{1,3}+)"),
          new Report(" terminated with exit code ", "(\\d{1,3}+)"),
          new Report(" exits with return code = ", "(\\d{1,3}+)"));

  private static final List<String> OTHER_REPORTS =
      List.of("ProcessRaisedException", "MPI_ABORT was invoked", "exited with non-zero status");

  private static final Pattern TABLE_RANK = Pattern.compile("  rank ++: (\\d{1,6}+) ");
  private static final Pattern TABLE_EXIT = Pattern.compile("  exitcode ++: (-?\\d{1,3}+) ");

  /** A launcher's fixed words, and a pattern for what follows them. */
  private record Report(String words, Pattern value) {
    Report(String words, String value) {
      this(words, Pattern.compile(value));
    }

    String valueIn(String text) {
      int start = text.indexOf(words);
      if (start < 0) {
        return "";
      }
      Matcher matcher = value.matcher(text).region(start + words.length(), text.length());
      return matcher.lookingAt() ? matcher.group(1) : "";
    }
  }

  private final List<Finding> findings = new ArrayList<>();
  private final Set<String> taggedRanks = new HashSet<>();
  private boolean present;
  private boolean killedByLauncher;
  private int lastRestart = -1;
  private String previousText = "";
  private String rank = "";
  private String lastOutput = "";

  LauncherReports(List<LogLine> log, TrainingOutput training) {
    for (LogLine line : log) {
      if (line.hasRankTag()) {
        taggedRanks.add(line.source().substring(line.source().lastIndexOf("[rank")));
      }
      // An elastic launcher reports a failure, restarts its ranks and goes on.
      if (!training.continuesAfter(line)) {
        readReport(line);
        readTable(line);
      } else if (line.text().contains("failed (exitcode: ")) {
        lastRestart = line.number();
      }
      previousText = line.text();
      if (!line.text().isBlank() && !isLaunchersOwn(line.text())) {
        lastOutput = line.text();
      }
    }
  }

  /** Whether a launcher says that a rank failed, so that the log may hold several processes. */
  boolean isPresent() {
    return present;
  }

  boolean namesASilentRank() {
    return findings.stream().anyMatch(finding -> finding.priority() == Priority.SILENT_RANK);
  }

  boolean restartedAfter(LogLine line) {
    return line.number() < lastRestart;
  }

  List<Finding> findings() {
    return findings;
  }

  private void readReport(LogLine line) {
    // Open MPI wraps its sentence at a place that depends on the length of the node's name.
    boolean wrapped = previousText.contains(" noticed that process rank ");
    String text = wrapped ? previousText + " " + line.text() : line.text();
    killedByLauncher |= text.contains("forcefully exiting via");
    present |= OTHER_REPORTS.stream().anyMatch(text::contains);
    for (Report report : SIGNALS) {
      String signal = report.valueIn(text);
      if (!signal.isEmpty()) {
        addSignal(new LogLine(line.number(), line.source(), text), Signals.parse(signal));
      }
    }
    for (Report report : EXITS) {
      String code = report.valueIn(text);
      if (!code.isEmpty()) {
        addExit(Priority.ABORT, line, Integer.parseInt(code));
      }
    }
  }

  /** The rank that torchrun names first can be a victim of another, which only its table lists. */
  private void readTable(LogLine line) {
    Matcher tableRank = TABLE_RANK.matcher(line.text());
    Matcher tableExit = TABLE_EXIT.matcher(line.text());
    if (tableRank.lookingAt()) {
      rank = "[rank" + tableRank.group(1) + "]:";
    } else if (tableExit.lookingAt()) {
      int code = Integer.parseInt(tableExit.group(1));
      boolean silent = !taggedRanks.isEmpty() && !taggedRanks.contains(rank);
      if (code > 0 && silent) {
        addExit(Priority.SILENT_RANK, line, code);
      } else if (code < 0
          && -code != Signals.TERMINATE
          && !(killedByLauncher && -code == Signals.KILL)) {
        addSignal(line, -code);
      }
    }
  }

  private void addSignal(LogLine line, int signal) {
    present = true;
    boolean canFollow = signal == Signals.ABORT || signal == Signals.TERMINATE;
    String summary = "a rank was killed by " + Signals.name(signal);
    findings.add(
        Finding.ofLine(
            canFollow ? Priority.ABORT : Priority.KILLED_RANK, line, KILLED_BY_SIGNAL, summary));
  }

  /** A call of sys.exit prints its message with no traceback, just before the launcher's report. */
  private void addExit(Priority priority, LogLine line, int code) {
    present = true;
    String summary = "a rank exited with code " + code + " and no traceback";
    List<String> message = List.of(priority == Priority.ABORT ? lastOutput : line.text());
    findings.add(new Finding(priority, line, PYTHON_EXCEPTION, summary, message, List.of()));
  }

  private static boolean isLaunchersOwn(String text) {
    return text.contains("torch/distributed/")
        || text.contains("torch/multiprocessing/")
        || text.contains("[launch.py:")
        || text.contains("destroy_process_group() was not called");
  }
}
