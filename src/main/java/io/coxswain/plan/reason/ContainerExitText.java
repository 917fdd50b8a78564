package io.coxswain.plan.reason;

import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.ProgramError;
import io.coxswain.model.status.ReasonCode;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes how a container ended. It never quotes the termination message, because that can be the
 * end of the container's log, and these sentences reach people who have no right to read logs.
 */
final class ContainerExitText {
  private static final int SIGNAL_OFFSET = 128;
  private static final Map<Integer, String> SIGNALS =
      Map.ofEntries(
          Map.entry(1, "SIGHUP"),
          Map.entry(2, "SIGINT"),
          Map.entry(3, "SIGQUIT"),
          Map.entry(4, "SIGILL"),
          Map.entry(6, "SIGABRT"),
          Map.entry(7, "SIGBUS"),
          Map.entry(8, "SIGFPE"),
          Map.entry(9, "SIGKILL"),
          Map.entry(10, "SIGUSR1"),
          Map.entry(11, "SIGSEGV"),
          Map.entry(12, "SIGUSR2"),
          Map.entry(13, "SIGPIPE"),
          Map.entry(14, "SIGALRM"),
          Map.entry(15, "SIGTERM"));

  private ContainerExitText() {}

  /** The code for an exit that no log explains. */
  static ReasonCode codeOf(Termination end) {
    if (end.reason().equals("OOMKilled")) {
      return ReasonCode.OUT_OF_MEMORY;
    }
    return isUnexplained(end) && SIGNALS.containsKey(end.code() - SIGNAL_OFFSET)
        ? ReasonCode.KILLED_BY_SIGNAL
        : ReasonCode.POD_FAILED;
  }

  /** Whether the container runtime knows no more than the exit code. */
  static boolean isUnexplained(Termination end) {
    return end.reason().isEmpty() || end.reason().equals("Error");
  }

  static String describe(String container, Termination end, @Nullable ProgramError error) {
    return "container " + container + " had " + describe(end, error);
  }

  static String describe(Termination end, @Nullable ProgramError error) {
    if (error == null) {
      return describe(end);
    }
    String signal = SIGNALS.get(end.code() - SIGNAL_OFFSET);
    return "%s (exit code %d%s)"
        .formatted(error.summary(), end.code(), signal == null ? "" : ", " + signal);
  }

  static String describe(String container, Termination end) {
    return describe(container, end, null);
  }

  static String describe(Termination end) {
    int code = end.effectiveCode();
    String reason =
        isUnexplained(end)
            ? SIGNALS.getOrDefault(code - SIGNAL_OFFSET, end.reason())
            : end.reason();
    return "exit code " + code + (reason.isEmpty() ? "" : " (" + reason + ")") + startError(end);
  }

  /** The runtime's message can quote the container's variables, so it is summarised instead. */
  private static String startError(Termination end) {
    if (!end.reason().equals("StartError")) {
      return "";
    }
    String message = end.message().toLowerCase(Locale.ROOT);
    if (message.contains("executable file not found") || message.contains("no such file")) {
      return ": its command, or a path that it needs, was not found";
    }
    return message.contains("permission denied")
        ? ": permission to run its command was denied"
        : ": the container runtime could not start it, and the pod's status says why";
  }
}
