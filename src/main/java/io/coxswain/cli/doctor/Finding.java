package io.coxswain.cli.doctor;

/**
 * One result of a check.
 *
 * @param remedy what to do about it, or empty if nothing needs doing
 */
record Finding(Level level, String text, String remedy) {
  enum Level {
    OK,
    /** A fact that may surprise, but needs no action. */
    NOTE,
    /** Jobs run, but a feature is lost or something may go wrong later. */
    WARNING,
    /** Jobs do not run, or two operators act on them. */
    ERROR,
    /** The check could not be made. */
    UNKNOWN
  }

  static Finding ok(String text) {
    return new Finding(Level.OK, text, "");
  }

  static Finding note(String text) {
    return new Finding(Level.NOTE, text, "");
  }

  static Finding warning(String text, String remedy) {
    return new Finding(Level.WARNING, text, remedy);
  }

  static Finding error(String text, String remedy) {
    return new Finding(Level.ERROR, text, remedy);
  }

  static Finding unknown(String text, String remedy) {
    return new Finding(Level.UNKNOWN, text, remedy);
  }
}
