package io.coxswain.diagnosis;

import java.util.List;
import java.util.regex.Pattern;

/** Tells whether a program went on training after some line of its log. */
final class TrainingOutput {
  /** Other ranks can finish a step, and a bar is drawn once more, after a real failure. */
  private static final int STEPS_AFTER_A_FAILURE = 2;

  private static final int SEARCHED_LENGTH = 160;
  private static final Pattern PROGRESS =
      Pattern.compile(
          "\\b(?:[Ss]tep|[Ee]poch|[Ii]ter(?:ation)?|[Bb]atch|[Rr]ound|global_step|(?:train_)?[Ll]oss)['\"]?["
              + " :=\\[]{1,4}+\\d|\\d%\\||s/step|^\\[\\d++]\\t|^\\t\\w++-\\w++:\\d");

  /** For each line, how many later lines report progress. */
  private final int[] stepsAfter;

  TrainingOutput(List<LogLine> log) {
    stepsAfter = new int[log.size()];
    for (int i = log.size() - 2; i >= 0; i--) {
      stepsAfter[i] = stepsAfter[i + 1] + (isProgress(log.get(i + 1).text()) ? 1 : 0);
    }
  }

  static boolean isProgress(String text) {
    // The source lines of a traceback are indented, and often name a step or a loss. So do the
    // items of XGBoost's messages.
    boolean quoted =
        text.startsWith("    ")
            || text.startsWith("│")
            || text.startsWith("- [")
            || text.contains("Error");
    return !quoted
        && PROGRESS.matcher(text).region(0, Math.min(text.length(), SEARCHED_LENGTH)).find();
  }

  boolean continuesAfter(LogLine line) {
    return continuesAfter(line, STEPS_AFTER_A_FAILURE);
  }

  boolean continuesAfter(LogLine line, int toleratedSteps) {
    return stepsAfter[line.number()] > toleratedSteps;
  }

  boolean continuesBetween(LogLine earlier, LogLine later) {
    return stepsAfter[earlier.number()] > stepsAfter[later.number()];
  }
}
