package io.coxswain.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One frame of a Python stack. The function is empty where a syntax error is reported. */
record Frame(String path, int line, String function) {
  private static final Pattern PLAIN =
      Pattern.compile("File \"([^\"]++)\", line (\\d{1,9}+)(?:,? in (\\S++))?");
  private static final Pattern RICH = Pattern.compile("│ ([^\\s:│]++):(\\d{1,9}+) in (\\S++)");
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(?:site|dist)-packages/|/lib(?:64)?/python\\d|^<(?!string>|stdin>)|\\.p[xy][dix]$"
              + "|/bin/(?:torchrun|deepspeed|accelerate)$|__autograph_generated|/torchinductor_"
              + "|(?:^|/)(?:torch/(?:distributed|nn|utils|autograd)|tensorflow/python|jax/_src)/"
              + "|/xgboost/(?:core|_c_api|training|collective|tracker|data)\\.py$");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.-]{1,64}|<string>|<stdin>");

  static Optional<Frame> parse(String text) {
    String stripped = text.stripLeading();
    Matcher frame = (stripped.startsWith("│") ? RICH : PLAIN).matcher(stripped);
    if (!frame.lookingAt()) {
      return Optional.empty();
    }
    String function = frame.group(3) == null ? "" : frame.group(3);
    return Optional.of(new Frame(frame.group(1), Integer.parseInt(frame.group(2)), function));
  }

  /**
   * Formats {@code " at train.py:43"} for the innermost frame of the user's code, or else for the
   * innermost of all. Anyone may read it, so a file with an unusual name is left out.
   */
  static String location(List<Frame> outermostFirst) {
    if (outermostFirst.isEmpty()) {
      return "";
    }
    Frame chosen = outermostFirst.get(outermostFirst.size() - 1);
    for (int i = outermostFirst.size() - 1; i >= 0; i--) {
      if (outermostFirst.get(i).isUserCode(i)) {
        chosen = outermostFirst.get(i);
        break;
      }
    }
    String name = chosen.path.substring(chosen.path.lastIndexOf('/') + 1);
    return PLAIN_NAME.matcher(name).matches() ? " at " + name + ":" + chosen.line : "";
  }

  static boolean hasUserCode(List<Frame> frames) {
    return frames.stream().anyMatch(frame -> frame.isUserCode(0));
  }

  /** Whether a process starts here, so that a traceback which begins here reached the top. */
  boolean isEntryPoint() {
    return function.equals("<module>")
        || function.equals("_run_module_as_main")
        || function.isEmpty();
  }

  private boolean isUserCode(int depth) {
    // Dataclasses generate an __init__ whose file is <string>, as that of python -c is.
    boolean generated = depth > 0 && path.equals("<string>") && function.equals("__init__");
    return !generated && !LIBRARY.matcher(path).find();
  }
}
