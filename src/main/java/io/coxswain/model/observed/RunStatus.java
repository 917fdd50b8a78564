package io.coxswain.model.observed;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a container's status says about one of its runs. The kubelet may be past that run already,
 * or may not have reached it.
 *
 * @param number the container's restart count during that run
 */
public record RunStatus(Container container, int number) {
  /** A kubelet gives these reasons after it has counted a restart, and any other before. */
  private static final Set<String> CREATING = Set.of("", "ContainerCreating", "PodInitializing");

  private static final Pattern BACK_OFF = Pattern.compile("back-off ((?:\\d{1,4}m)?\\d{1,6}s)");
  private static final Termination FORGOTTEN =
      new Termination(137, "ContainerStatusUnknown", "", null, null);

  /** How many of the container's runs have ended. */
  public int endedRuns() {
    return container.restarts() + (container.ended() != null || waitsToRestart() ? 1 : 0);
  }

  public boolean isRunning() {
    return container.running() && container.restarts() == number;
  }

  public boolean hasEnded() {
    return endedRuns() > number;
  }

  public boolean hasStarted() {
    return isRunning() || hasEnded();
  }

  /** Whether the kubelet shows the run as {@code lastState}, and serves its log as previous. */
  public boolean isPrevious() {
    return hasEnded() && (container.restarts() > number || container.ended() == null);
  }

  /** Whether the run has failed, and the kubelet has yet to show what it does about that. */
  public boolean awaitsRestart() {
    return !isPrevious() && end().filter(end -> end.code() != 0).isPresent();
  }

  public Optional<Termination> end() {
    if (!hasEnded()) {
      return Optional.empty();
    }
    return Optional.of(
        requireNonNullElse(isPrevious() ? container.previous() : container.ended(), FORGOTTEN));
  }

  /**
   * This run, with its end as an earlier status showed it. A kubelet drops {@code lastState} if it
   * collects the dead container just as it starts the next.
   */
  RunStatus mergedWith(RunStatus earlier) {
    Termination known = earlier.end().orElse(null);
    if (known == null
        || earlier.number != number
        || !isPrevious()
        || container.previous() != null) {
      return this;
    }
    return new RunStatus(
        new Container(
            container.name(),
            container.restarts(),
            container.waiting(),
            container.running(),
            container.started(),
            container.ended(),
            known),
        number);
  }

  /** The delay that the kubelet has announced before the container's next run, or zero. */
  public Duration backOff() {
    Diagnostic waiting = container.waiting();
    Matcher delay = BACK_OFF.matcher(waiting == null ? "" : waiting.message());
    return waiting != null && waiting.reason().equals("CrashLoopBackOff") && delay.find()
        ? Durations.parse(delay.group(1))
        : Duration.ZERO;
  }

  /** Whether the kubelet has put off the next run, for a back-off or an image. */
  public boolean waitsToRestart() {
    Diagnostic waiting = container.waiting();
    return waiting != null && container.previous() != null && !CREATING.contains(waiting.reason());
  }
}
