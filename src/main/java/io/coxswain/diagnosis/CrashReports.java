package io.coxswain.diagnosis;

import static io.coxswain.model.status.ReasonCode.JAX_ERROR;
import static io.coxswain.model.status.ReasonCode.KILLED_BY_SIGNAL;
import static io.coxswain.model.status.ReasonCode.PYTHON_EXCEPTION;
import static io.coxswain.model.status.ReasonCode.TENSORFLOW_ERROR;

import io.coxswain.diagnosis.Finding.Priority;
import io.coxswain.model.status.ReasonCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the errors that have no Python traceback: those of native code and of the interpreter. */
final class CrashReports {
  private static final int MAX_REPORTS = 64;
  private static final int MAX_MESSAGE_LINES = 12;
  private static final int MAX_STACK_LINES = 100;
  private static final String FATAL_PYTHON_ERROR = "Fatal Python error: ";

  private static final Pattern FATAL_CHECK =
      Pattern.compile("\\[?F\\d{4} \\d\\d:|\\d{4}-\\d\\d-\\d\\d [\\d:.]++ F ");
  private static final Pattern END_OF_MESSAGE =
      Pattern.compile(
          "frame #|Exception raised from|Stack trace|\\*\\*\\* |Traceback |Fatal Python"
              + "|\\[?[IWEF]\\d{3,4} |\\d{4}-\\d\\d-\\d\\d ");
  private static final Pattern HEAP_CORRUPTION =
      Pattern.compile(
          "double free or|corrupted (?:size|double)|(?:free|malloc|munmap_chunk)\\(\\): ");
  private static final Pattern BAD_ARGUMENTS =
      Pattern.compile("[\\w.-]{1,100}+: error: |FATAL Flags parsing error");
  private static final Pattern MISSING_SCRIPT =
      Pattern.compile(
          "\\S{1,300}+(?<=:) (?:can't open file|No module named|Error while finding module)");

  private final List<LogLine> log;

  private CrashReports(List<LogLine> log) {
    this.log = log;
  }

  static List<Finding> find(List<LogLine> log, TrainingOutput training) {
    CrashReports reports = new CrashReports(log);
    List<Finding> findings = new ArrayList<>();
    for (LogLine line : log) {
      if (findings.size() < MAX_REPORTS && !training.continuesAfter(line)) {
        reports.at(line).ifPresent(findings::add);
      }
    }
    return findings;
  }

  private Optional<Finding> at(LogLine line) {
    String text = line.text();
    if (text.contains("terminate called after throwing")) {
      return Optional.of(fatal(line, KILLED_BY_SIGNAL, "aborted by an uncaught C++ exception"));
    }
    if (FATAL_CHECK.matcher(text).lookingAt()) {
      return Optional.of(fatal(line, libraryOfCheck(), "a fatal check failed"));
    }
    if (text.contains(FATAL_PYTHON_ERROR)) {
      return Optional.of(interpreterCrash(line));
    }
    if (HEAP_CORRUPTION.matcher(text).lookingAt()) {
      return Optional.of(
          Finding.ofLine(Priority.PRINTED, line, KILLED_BY_SIGNAL, "aborted by a corrupt heap"));
    }
    if (BAD_ARGUMENTS.matcher(text).lookingAt() && isUsageError(line)) {
      return Optional.of(startupError(line, "invalid command-line arguments"));
    }
    if (MISSING_SCRIPT.matcher(text).lookingAt() && text.split(":", 2)[0].contains("python")) {
      return Optional.of(startupError(line, "Python could not find the program"));
    }
    return Signatures.ofLine(text)
        .map(
            row ->
                Finding.ofLine(
                    priority(row.code(), Priority.UNCAUGHT), line, row.code(), row.summary()));
  }

  private Finding fatal(LogLine line, ReasonCode otherwise, String words) {
    List<String> message = new ArrayList<>(List.of(line.text()));
    following(line, MAX_MESSAGE_LINES).stream()
        .takeWhile(text -> !END_OF_MESSAGE.matcher(text).lookingAt())
        .forEach(message::add);
    Optional<Signature> row = Signatures.ofMessage(String.join("\n", message), "");
    ReasonCode code = row.map(Signature::code).orElse(otherwise);
    String summary = row.map(Signature::summary).filter(text -> !text.isEmpty()).orElse(words);
    // A library's thread often aborts on its way out, after the exception that says why.
    Priority priority = priority(code, row.isPresent() ? Priority.CRASH : Priority.PRINTED);
    return new Finding(priority, line, code, summary, message, List.of());
  }

  /** The fault handler prints each thread's frames, with the innermost first. */
  private Finding interpreterCrash(LogLine line) {
    List<String> stack = following(line, MAX_STACK_LINES);
    List<String> current =
        stack.stream()
            .dropWhile(text -> !text.startsWith("Current thread"))
            .takeWhile(text -> text.startsWith("Current thread") || text.startsWith("  "))
            .toList();
    List<Frame> frames = new ArrayList<>();
    current.forEach(text -> Frame.parse(text).ifPresent(frames::add));
    Collections.reverse(frames);
    String text = line.text().substring(line.text().indexOf(FATAL_PYTHON_ERROR));
    int signal = Signals.parse(text.substring(FATAL_PYTHON_ERROR.length()));
    String words = signal == 0 ? "Python crashed" : "killed by " + Signals.name(signal);
    return new Finding(
        signal == 0 || signal == Signals.ABORT ? Priority.ABORT : Priority.CRASH,
        line,
        KILLED_BY_SIGNAL,
        words + Frame.location(frames),
        List.of(text),
        current);
  }

  /** TensorFlow and JAX share XLA and its logging, so only the rest of the log tells them apart. */
  private ReasonCode libraryOfCheck() {
    if (log.stream()
        .anyMatch(
            line -> line.text().contains("tensorflow/") || line.text().contains("local_xla/"))) {
      return TENSORFLOW_ERROR;
    }
    boolean jax =
        log.stream().anyMatch(line -> line.text().contains("jax") || line.text().contains("xla/"));
    return jax ? JAX_ERROR : KILLED_BY_SIGNAL;
  }

  /** Compilers print "error:" in the same form as argparse, but with no usage before it. */
  private boolean isUsageError(LogLine line) {
    return line.text().startsWith("FATAL")
        || line.text().contains(": error: unrecognized arguments")
        || line.text().contains(": error: the following arguments")
        || line.text().contains(": error: argument ")
        || log.subList(Math.max(0, line.number() - MAX_STACK_LINES), line.number()).stream()
            .anyMatch(earlier -> earlier.text().startsWith("usage: "));
  }

  private List<String> following(LogLine line, int count) {
    return log.subList(line.number() + 1, Math.min(log.size(), line.number() + 1 + count)).stream()
        .map(LogLine::text)
        .toList();
  }

  private static Finding startupError(LogLine line, String summary) {
    return Finding.ofLine(Priority.CRASH, line, PYTHON_EXCEPTION, summary);
  }

  private static Priority priority(ReasonCode code, Priority otherwise) {
    if (code == ReasonCode.DEVICE_FAULT) {
      return Priority.DEVICE;
    }
    return code.blamesPeer() ? Priority.VICTIM_LINE : otherwise;
  }
}
