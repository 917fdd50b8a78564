package io.coxswain.diagnosis;

import java.util.List;
import java.util.Map;

/** The names of Linux's signals. A summary takes a signal's name from here, never from a log. */
final class Signals {
  static final int ABORT = 6;
  static final int KILL = 9;
  static final int TERMINATE = 15;
  static final int ABORT_EXIT_CODE = 128 + ABORT;

  private static final List<String> NAMES =
      List.of(
          ("SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV"
                  + " SIGUSR2 SIGPIPE SIGALRM SIGTERM")
              .split(" "));

  private static final Map<String, Integer> DESCRIPTIONS =
      Map.of(
          "Illegal instruction", 4,
          "Aborted", 6,
          "Bus error", 7,
          "Floating point exception", 8,
          "Floating-point exception", 8,
          "Killed", 9,
          "Segmentation fault", 11);

  private Signals() {}

  static String name(int number) {
    return number >= 1 && number <= NAMES.size() ? NAMES.get(number - 1) : "a signal";
  }

  /** The number of a signal given as {@code 11}, {@code SIGSEGV} or in words, or else 0. */
  static int parse(String text) {
    if (text.matches("\\d{1,3}")) {
      return Integer.parseInt(text);
    }
    return DESCRIPTIONS.getOrDefault(text, NAMES.indexOf(text) + 1);
  }
}
