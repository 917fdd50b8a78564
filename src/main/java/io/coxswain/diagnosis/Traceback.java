package io.coxswain.diagnosis;

import io.coxswain.model.status.ErrorReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One Python exception, as a log shows it.
 *
 * @param type the exception's name as printed, perhaps with its module
 * @param message the exception's line and those that continue it
 * @param frames outermost first
 * @param lines the whole traceback, without C++ frames
 * @param end the line that names the exception
 * @param earlier the exception printed just before, if this one is linked to it
 */
record Traceback(
    String type,
    List<String> message,
    List<Frame> frames,
    List<String> lines,
    LogLine end,
    Origin origin,
    @Nullable Traceback earlier) {

  /** These only say that a child failed, or that the launcher was told to stop. */
  private static final Set<String> LAUNCHER_TYPES =
      Set.of(
          "ChildFailedError",
          "SignalException",
          "ProcessRaisedException",
          "ProcessExitedException",
          "SystemExit");

  /** No library reports a known error on a later line of these, but other output can land there. */
  private static final Pattern ONE_LINE_TYPE =
      Pattern.compile(
          "(?:Key|Value|Type|Index|Attribute|Name|Assertion|ZeroDivision|FileNotFound)Error");

  private static final Pattern PLAIN_TYPE = Pattern.compile("[A-Za-z_]\\w{0,63}");

  /** Why a traceback was printed, as the line before it tells. */
  enum Origin {
    /** Nothing says why. */
    UNKNOWN,
    /** The program logged it as an error. */
    LOGGED,
    /** Python or the program said that it goes on in spite of it. */
    IGNORED,
    /** It was raised from the earlier exception. */
    RAISED_FROM,
    /** It was raised while the earlier exception was being handled. */
    RAISED_DURING,
    /** The earlier exception only carries it, from a worker or in a group. */
    NESTED;

    boolean isLinked() {
      return this == RAISED_FROM || this == RAISED_DURING || this == NESTED;
    }
  }

  String shortType() {
    return type.substring(type.lastIndexOf('.') + 1);
  }

  /** The name that a summary may show to those who cannot read the log. */
  String publicName() {
    return PLAIN_TYPE.matcher(shortType()).matches() ? shortType() : "an exception";
  }

  boolean isFromLauncher() {
    return LAUNCHER_TYPES.contains(shortType())
        || (shortType().equals("CalledProcessError")
            && frames.stream().anyMatch(frame -> frame.path().endsWith("/launch.py")));
  }

  Optional<Signature> signature() {
    String path = frames.isEmpty() ? "" : frames.get(frames.size() - 1).path();
    if (ONE_LINE_TYPE.matcher(type).matches()) {
      return Signatures.ofMessage(message.get(0), path);
    }
    return Signatures.ofMessage(String.join("\n", shortMessage()), path);
  }

  /** TensorFlow quotes dozens of frames in a message before it says what went wrong. */
  List<String> shortMessage() {
    return message.stream().filter(text -> !text.isEmpty() && !text.startsWith("  File ")).toList();
  }

  /** The lines for a report. A long message is cut, so that it cannot push out the frames. */
  List<String> report() {
    List<String> text = new ArrayList<>(lines.subList(0, lines.size() - message.size()));
    text.add(Finding.head(String.join("\n", message), ErrorReport.MAX_TRACEBACK_BYTES / 2));
    return text;
  }
}
