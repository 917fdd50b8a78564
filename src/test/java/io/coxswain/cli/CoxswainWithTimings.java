package io.coxswain.cli;

import io.coxswain.operator.OperatorTimings;
import io.coxswain.text.Json;
import java.util.Arrays;

/** Runs the command line with the timings that its first argument gives as JSON. */
public final class CoxswainWithTimings {
  private CoxswainWithTimings() {}

  public static void main(String[] args) {
    Logging.warningsOnly();
    OperatorTimings timings = Json.MAPPER.readValue(args[0], OperatorTimings.class);
    System.exit(Coxswain.commandLine(timings).execute(Arrays.copyOfRange(args, 1, args.length)));
  }
}
