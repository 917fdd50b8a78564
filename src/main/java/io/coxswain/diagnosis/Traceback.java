package io.coxswain.diagnosis;

import java.util.List;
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
}
