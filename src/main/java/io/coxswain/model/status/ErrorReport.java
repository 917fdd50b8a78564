package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;

/** The error that a container's log shows. It quotes the log, so it needs the same rights. */
public record ErrorReport(
    @CrdSchemaHint(value = "The code of the error, such as PythonException.", required = true)
        ReasonCode reason,
    @CrdSchemaHint("The error as the job's status names it.") String summary,
    @CrdSchemaHint("The program's own message, in at most " + MAX_MESSAGE_BYTES + " bytes.")
        String message,
    @CrdSchemaHint("Its traceback, if it has one, in at most " + MAX_TRACEBACK_BYTES + " bytes.")
        String traceback) {

  public static final int MAX_MESSAGE_BYTES = 1024;
  public static final int MAX_TRACEBACK_BYTES = 8 * 1024;
}
