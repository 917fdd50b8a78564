package io.coxswain.diagnosis;

import io.coxswain.model.status.ErrorReport;
import java.util.Optional;

/** Finds the error that ended a program in the end of its log. */
public final class ErrorFinder {
  private ErrorFinder() {}

  /** Empty if the log shows no error that explains this exit. */
  public static Optional<ErrorReport> find(String log, int exitCode) {
    return Optional.empty();
  }
}
