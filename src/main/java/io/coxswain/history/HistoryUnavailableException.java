package io.coxswain.history;

/** The history's database failed. The message is fit for the log, and holds no password. */
public final class HistoryUnavailableException extends RuntimeException {
  /** What callers are told. They need not learn the database's address or its errors. */
  public static final String FOR_CALLERS =
      "The history's database is unavailable. The operator's log has the cause.";

  public HistoryUnavailableException(String message) {
    super(message, null, false, false);
  }
}
