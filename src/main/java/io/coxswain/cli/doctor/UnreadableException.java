package io.coxswain.cli.doctor;

/** Ends a check that cannot read what it needs. The other checks go on. */
final class UnreadableException extends RuntimeException {
  private final String remedy;

  UnreadableException(String message, String remedy) {
    super(message);
    this.remedy = remedy;
  }

  Finding finding() {
    return Finding.unknown(String.valueOf(getMessage()), remedy);
  }
}
