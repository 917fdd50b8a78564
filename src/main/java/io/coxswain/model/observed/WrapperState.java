package io.coxswain.model.observed;

import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.WrapperCommand.Action;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of the wrappers in a pod that restarts in place.
 *
 * @param commandTime when the operator sent the command. It is null for the pod's first
 * @param podVersion the pod's resourceVersion
 * @param digest identifies what the pod was built from, so that an edit of the job is noticed
 * @param runs for each wrapped container, the run that the command names
 * @param failedInit the run of an init container that failed, which the kubelet then retries
 * @param podHasEnded the pod's real phase is final
 */
public record WrapperState(
    WrapperCommand command,
    @Nullable Instant commandTime,
    long podVersion,
    String digest,
    List<RunStatus> runs,
    @Nullable RunStatus failedInit,
    boolean podHasEnded) {

  public static final String SHELL = "/bin/sh";

  /** The wrapper's exit code after a command to stop, whatever its program exited with. */
  public static final int STOPPED_CODE = 250;

  /** The wrapper's exit code if it cannot find its program or sleep, or cannot write. */
  public static final int UNUSABLE_CODE = 251;

  /** After these ends, the wrapper's count of its runs may differ from the kubelet's. */
  private static final Set<String> UNCOUNTED_ENDS =
      Set.of("StartError", "Unknown", "ContainerStatusUnknown");

  /** How the log of each run but the first begins. */
  public static String noticeOf(int run) {
    return "coxswain: restarted in place (" + run + ").";
  }

  /** Whether every wrapper is running. Their programs are too, unless they are told to wait. */
  public boolean isRunning() {
    return runs.stream().allMatch(RunStatus::isRunning);
  }

  public boolean hasStarted() {
    return runs.stream().allMatch(RunStatus::hasStarted);
  }

  public boolean hasEnded() {
    return runs.stream().allMatch(RunStatus::hasEnded);
  }

  /** Whether no program runs, or will without another command. */
  public boolean isIdle() {
    return command.is(Action.WAIT) || hasEnded();
  }

  /** Whether the kubelet keeps the pod alive although one of its wrappers waits for a command. */
  public boolean holdsNodeIdly() {
    return !podHasEnded && (command.is(Action.WAIT) || ends().anyMatch(end -> end.code() != 0));
  }

  /**
   * Whether a container has failed, and the kubelet has not restarted it yet. If it was the kubelet
   * that stopped it, it ends the pod instead.
   */
  public boolean awaitsRestart() {
    return !podHasEnded && allRuns().anyMatch(RunStatus::awaitsRestart);
  }

  /** Whether every container will be in the same unused run once its program has stopped. */
  public boolean canRunAgain() {
    return !podHasEnded
        && failedInit == null
        && runs.stream().allMatch(run -> run.endedRuns() <= command.unusedRun())
        && ends()
            .noneMatch(
                end ->
                    end.code() == 0
                        || end.code() == UNUSABLE_CODE
                        || UNCOUNTED_ENDS.contains(end.reason()));
  }

  /** The longest delay that the kubelet has announced before it restarts a container. */
  public Duration backOff() {
    return runs.stream().map(RunStatus::backOff).reduce(Duration.ZERO, Durations::max);
  }

  /** The run that stands for a container in this attempt, if that is not simply its latest. */
  public Optional<RunStatus> runOf(String container) {
    return allRuns().filter(run -> run.container().name().equals(container)).findFirst();
  }

  /** How the runs ended, of those that have. */
  public Stream<Termination> ends() {
    return runs.stream().flatMap(run -> run.end().stream());
  }

  WrapperState mergedWith(WrapperState earlier) {
    List<RunStatus> merged =
        runs.stream()
            .map(run -> earlier.runOf(run.container().name()).map(run::mergedWith).orElse(run))
            .toList();
    return new WrapperState(
        command, commandTime, podVersion, digest, merged, failedInit, podHasEnded);
  }

  private Stream<RunStatus> allRuns() {
    return Stream.concat(runs.stream(), Stream.ofNullable(failedInit));
  }
}
