package io.coxswain.diagnosis;

import io.coxswain.diagnosis.Finding.Priority;
import io.coxswain.diagnosis.Traceback.Origin;
import io.coxswain.model.status.ReasonCode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides which of a log's exceptions can be the error, and which the program survived. */
final class PythonErrors {
  private static final int MAX_LINES_AFTER_A_KILL = 2;
  private static final Set<String> WAIT_ERRORS = Set.of("Empty", "TimeoutError");

  private final List<LogLine> log;
  private final TrainingOutput training;
  private final LauncherReports launcher;
  private final int exitCode;

  PythonErrors(List<LogLine> log, TrainingOutput training, LauncherReports launcher, int exitCode) {
    this.log = log;
    this.training = training;
    this.launcher = launcher;
    this.exitCode = exitCode;
  }

  List<Finding> find() {
    List<ExceptionChain> all = ExceptionChain.group(TracebackParser.parse(log));
    List<ExceptionChain> chains =
        withoutWaitsForADeadWorker(all, all.stream().filter(this::canBeTheError).toList());
    Optional<Finding> lastUncaught =
        chains.stream().filter(ExceptionChain::isUncaught).reduce((a, b) -> b).map(this::describe);
    return chains.stream()
        .filter(chain -> lastUncaught.filter(later -> wasSurvived(chain, later)).isEmpty())
        .map(this::describe)
        .toList();
  }

  /**
   * A program trains on from its queue after the thread that fills it has died, and then gives up
   * waiting. That thread's exception is the error.
   */
  private static List<ExceptionChain> withoutWaitsForADeadWorker(
      List<ExceptionChain> all, List<ExceptionChain> candidates) {
    Optional<ExceptionChain> deadWorker =
        all.stream().filter(ExceptionChain::endedAWorker).reduce((a, b) -> b);
    return candidates.stream()
        .map(
            chain ->
                WAIT_ERRORS.contains(chain.last().shortType()) && chain.last().signature().isEmpty()
                    ? deadWorker.orElse(chain)
                    : chain)
        .toList();
  }

  private boolean canBeTheError(ExceptionChain chain) {
    Traceback last = chain.last();
    if (chain.origin() == Origin.IGNORED || last.isFromLauncher()) {
      return false;
    }
    if (last.end().hasRankTag()) {
      return true;
    }
    if (exitCode > 128
        && exitCode < 160
        && exitCode != Signals.ABORT_EXIT_CODE
        && !launcher.isPresent()) {
      // A signal ended the process. An exception matters only if the process was already exiting.
      return looksFatal(chain)
          && log.size() - 1 - last.end().number() <= MAX_LINES_AFTER_A_KILL
          && !training.continuesAfter(last.end(), 0);
    }
    // Under a launcher, the other ranks can train on for a while after one has failed.
    return !training.continuesAfter(last.end()) || (launcher.isPresent() && looksFatal(chain));
  }

  /** Whether the program got past this exception, given a later one that it did not catch. */
  private boolean wasSurvived(ExceptionChain chain, Finding later) {
    LogLine end = chain.last().end();
    if (end.number() >= later.line().number() || end.hasRankTag() || chain.endedAWorker()) {
      return false;
    }
    boolean trainedOn = training.continuesBetween(end, later.line());
    if (!looksFatal(chain)) {
      boolean everyFailureIsTagged = later.line().hasRankTag() && !launcher.namesASilentRank();
      return trainedOn || !launcher.isPresent() || everyFailureIsTagged;
    }
    if (later.line().hasRankTag()) {
      return trainedOn;
    }
    // A shell script can start several ranks too, so a victim alone does not rule this one out.
    return !launcher.isPresent() && (trainedOn || !later.code().blamesPeer());
  }

  /** An exception that is caught at the top of a module looks uncaught, unless it is logged. */
  private static boolean looksFatal(ExceptionChain chain) {
    return chain.isUncaught() && chain.origin() != Origin.LOGGED;
  }

  private Finding describe(ExceptionChain chain) {
    Traceback error = chain.error();
    Optional<Signature> signature = error.signature();
    ReasonCode code = signature.map(Signature::code).orElse(ReasonCode.PYTHON_EXCEPTION);
    String words = signature.map(Signature::summary).orElse("");
    String summary = (words.isEmpty() ? error.publicName() : words) + chain.location(error);
    return new Finding(
        priority(chain, code),
        chain.last().end(),
        code,
        summary,
        error.shortMessage(),
        error.report());
  }

  private Priority priority(ExceptionChain chain, ReasonCode code) {
    if (code == ReasonCode.DEVICE_FAULT) {
      return Priority.DEVICE;
    }
    if (code.blamesPeer()) {
      return Priority.VICTIM;
    }
    if (chain.last().shortType().equals("KeyboardInterrupt")) {
      return Priority.ABORT;
    }
    LogLine end = chain.last().end();
    boolean fatal = end.hasRankTag() || (chain.isUncaught() && !training.continuesAfter(end));
    return fatal ? Priority.UNCAUGHT : Priority.PRINTED;
  }
}
