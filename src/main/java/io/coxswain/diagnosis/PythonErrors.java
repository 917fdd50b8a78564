package io.coxswain.diagnosis;

import io.coxswain.diagnosis.Finding.Priority;
import io.coxswain.diagnosis.Traceback.Origin;
import io.coxswain.model.status.ErrorReport;
import io.coxswain.model.status.ReasonCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides which of a log's tracebacks can be the error, and what each of those says. */
final class PythonErrors {
  /** These only say that a child failed, or that the launcher was told to stop. */
  private static final Set<String> LAUNCHER_TYPES =
      Set.of(
          "ChildFailedError",
          "SignalException",
          "ProcessRaisedException",
          "ProcessExitedException",
          "SystemExit");

  private static final Pattern PLAIN_TYPE = Pattern.compile("[A-Za-z_]\\w{0,63}");
  private static final int MAX_CHAIN = 16;
  private static final int MAX_LINES_AFTER_A_KILL = 2;

  private final List<LogLine> log;
  private final TrainingOutput training;
  private final int exitCode;
  private final boolean hasLauncher;

  PythonErrors(List<LogLine> log, TrainingOutput training, int exitCode, boolean hasLauncher) {
    this.log = log;
    this.training = training;
    this.exitCode = exitCode;
    this.hasLauncher = hasLauncher;
  }

  List<Finding> find() {
    List<List<Traceback>> chains = chains().stream().filter(this::canBeTheError).toList();
    // One process has one uncaught exception, so it survived whatever it printed before that.
    boolean uncaughtDecides = !hasLauncher && chains.stream().anyMatch(PythonErrors::isUncaught);
    return chains.stream()
        .filter(chain -> !uncaughtDecides || isUncaught(chain) || endedAWorker(chain))
        .map(PythonErrors::describe)
        .toList();
  }

  /** Groups linked exceptions, each group in the order in which it was printed. */
  private List<List<Traceback>> chains() {
    List<Traceback> all = TracebackParser.parse(log);
    Set<Traceback> continued = Collections.newSetFromMap(new IdentityHashMap<>());
    all.forEach(traceback -> continued.add(traceback.earlier()));
    List<List<Traceback>> chains = new ArrayList<>();
    for (Traceback last : all) {
      if (!continued.contains(last)) {
        List<Traceback> chain = new ArrayList<>();
        for (Traceback t = last; t != null && chain.size() < MAX_CHAIN; t = t.earlier()) {
          chain.add(0, t);
        }
        chains.add(chain);
      }
    }
    return chains;
  }

  private boolean canBeTheError(List<Traceback> chain) {
    Traceback last = last(chain);
    if (chain.get(0).origin() == Origin.IGNORED || isFromLauncher(last)) {
      return false;
    }
    if (last.end().hasRankTag()) {
      return true;
    }
    if (exitCode > 128 && exitCode != Signals.ABORT_EXIT_CODE && !hasLauncher) {
      // A signal ended the process. An exception matters only if the process was already exiting.
      int linesAfter = log.size() - last.end().number() - last.message().size();
      return isUncaught(chain)
          && chain.get(0).origin() != Origin.LOGGED
          && last.message().size() <= MAX_LINES_AFTER_A_KILL
          && linesAfter <= MAX_LINES_AFTER_A_KILL
          && !training.hasAnyStepAfter(last.end());
    }
    return !training.continuesAfter(last.end()) || (hasLauncher && isUncaught(chain));
  }

  private static boolean isFromLauncher(Traceback traceback) {
    return LAUNCHER_TYPES.contains(traceback.shortType())
        || (traceback.shortType().equals("CalledProcessError")
            && traceback.frames().stream().anyMatch(frame -> frame.path().endsWith("/launch.py")));
  }

  /** A caught exception's traceback begins at the function that caught it. */
  private static boolean isUncaught(List<Traceback> chain) {
    Traceback outer = chain.get(0);
    for (int i = 1; i < chain.size() && chain.get(i).origin() != Origin.NESTED; i++) {
      outer = chain.get(i);
    }
    return outer.end().hasRankTag()
        || (!outer.frames().isEmpty() && outer.frames().get(0).isEntryPoint())
        || (outer.frames().size() == 1 && outer.frames().get(0).function().isEmpty());
  }

  /** The exception of a thread or a child process is often why the main thread fails next. */
  private static boolean endedAWorker(List<Traceback> chain) {
    List<Frame> frames = last(chain).frames();
    return !frames.isEmpty()
        && Set.of("_bootstrap", "_bootstrap_inner", "_wrap").contains(frames.get(0).function());
  }

  private static Finding describe(List<Traceback> chain) {
    Traceback error = last(chain);
    for (int i = chain.size() - 2; i >= 0; i--) {
      if (explains(chain.get(i), chain.get(i + 1), error)) {
        error = chain.get(i);
      }
    }
    Optional<Signature> signature = signature(error);
    ReasonCode code = signature.map(Signature::code).orElse(ReasonCode.PYTHON_EXCEPTION);
    String words = signature.map(Signature::summary).orElse("");
    String summary = (words.isEmpty() ? typeName(error) : words) + location(error, chain);
    return new Finding(
        priority(chain, code), error.end(), code, summary, error.message(), traceback(error));
  }

  /** Whether an earlier exception of a chain says more than the one chosen so far. */
  private static boolean explains(Traceback earlier, Traceback next, Traceback chosen) {
    if (next.origin() == Origin.NESTED || isFromLauncher(earlier)) {
      return false;
    }
    Optional<Signature> earlierRow = signature(earlier);
    Optional<Signature> chosenRow = signature(chosen);
    if (chosenRow.filter(row -> row.code().blamesPeer()).isPresent()) {
      // A rank that fails and then meets its peers in a finally block is still the culprit.
      return next.origin() == Origin.RAISED_DURING
          || earlierRow.filter(row -> !row.summary().isEmpty()).isPresent();
    }
    if (earlierRow.filter(row -> !row.summary().isEmpty()).isPresent()) {
      return chosenRow.filter(row -> !row.summary().isEmpty()).isEmpty()
          || !earlierRow.get().code().blamesPeer();
    }
    // A process pool raises its worker's exception again, from a copy that has the worker's frames.
    return next.origin() == Origin.RAISED_FROM && earlier.type().equals(chosen.type());
  }

  private static Optional<Signature> signature(Traceback traceback) {
    List<Frame> frames = traceback.frames();
    String path = frames.isEmpty() ? "" : frames.get(frames.size() - 1).path();
    // The frames that TensorFlow quotes in a message name files that took no part in the error.
    List<String> message =
        traceback.message().stream().filter(text -> !text.contains("File \"")).toList();
    return Signatures.ofMessage(String.join("\n", message), path);
  }

  private static Priority priority(List<Traceback> chain, ReasonCode code) {
    if (code == ReasonCode.DEVICE_FAULT) {
      return Priority.DEVICE;
    }
    if (code.blamesPeer()) {
      return Priority.VICTIM;
    }
    if (last(chain).shortType().equals("KeyboardInterrupt")) {
      return Priority.ABORT;
    }
    return isUncaught(chain) ? Priority.UNCAUGHT : Priority.PRINTED;
  }

  private static String typeName(Traceback error) {
    return PLAIN_TYPE.matcher(error.shortType()).matches() ? error.shortType() : "an exception";
  }

  /** If an exception has only a library's frames, the others of its chain lead to the user's. */
  private static String location(Traceback error, List<Traceback> chain) {
    List<Frame> frames = new ArrayList<>();
    chain.forEach(traceback -> frames.addAll(traceback.frames()));
    frames.addAll(error.frames());
    return Frame.location(frames);
  }

  /** The message is cut first, so that a long one cannot push the frames out of the report. */
  private static List<String> traceback(Traceback error) {
    List<String> lines = error.lines();
    List<String> text = new ArrayList<>(lines.subList(0, lines.size() - error.message().size()));
    String message = String.join("\n", error.message());
    text.add(Finding.head(message, ErrorReport.MAX_TRACEBACK_BYTES / 2));
    return text;
  }

  private static Traceback last(List<Traceback> chain) {
    return chain.get(chain.size() - 1);
  }
}
