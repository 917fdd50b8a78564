package io.coxswain.model.observed;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the operator tells the wrappers of a pod that restarts in place, in one annotation. Running
 * pods outlive an upgrade of the operator, so this format is a stored one.
 *
 * @param attempt the attempt that the program belongs to. In a command to stop, it is the attempt
 *     that waits for the stop
 * @param run the restart count of the containers that the command is for. Each run starts its
 *     program at most once, so no program starts twice in one attempt
 * @param graceSeconds the time between SIGTERM and SIGKILL, in a command to stop
 */
public record WrapperCommand(Action action, int attempt, int run, long graceSeconds) {
  private static final String NUMBER = " (0|[1-9]\\d{0,8})";
  private static final Pattern FORM = Pattern.compile("(wait|start|stop)" + NUMBER.repeat(3));
  private static final long MAX_GRACE_SECONDS = 999_999_999;

  public enum Action {
    WAIT,
    START,
    STOP
  }

  public static WrapperCommand waitFor(int attempt, int run) {
    return new WrapperCommand(Action.WAIT, attempt, run, 0);
  }

  public static WrapperCommand start(int attempt, int run) {
    return new WrapperCommand(Action.START, attempt, run, 0);
  }

  public static WrapperCommand stop(int attempt, int run, Duration grace) {
    return new WrapperCommand(
        Action.STOP, attempt, run, Math.min(grace.toSeconds(), MAX_GRACE_SECONDS));
  }

  public static Optional<WrapperCommand> parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? Optional.of(
            new WrapperCommand(
                Action.valueOf(parts.group(1).toUpperCase(Locale.ROOT)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                Long.parseLong(parts.group(4))))
        : Optional.empty();
  }

  public boolean is(Action other) {
    return action == other;
  }

  /** The first run in which no program can have started. */
  public int unusedRun() {
    return is(Action.WAIT) ? run : run + 1;
  }

  @Override
  public String toString() {
    return action.name().toLowerCase(Locale.ROOT) + " " + attempt + " " + run + " " + graceSeconds;
  }
}
