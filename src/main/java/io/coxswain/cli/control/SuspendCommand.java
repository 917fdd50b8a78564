package io.coxswain.cli.control;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code suspend} command. */
@Command(
    name = "suspend",
    header = "Stops a job's pods until it is resumed.",
    description = "It costs no retry, and no deadline runs meanwhile.")
public final class SuspendCommand implements Callable<Integer> {
  @Mixin JobPatch patch = new JobPatch();

  @Override
  public Integer call() throws InterruptedException {
    return patch.apply(job -> SuspendField.set(job, true));
  }
}
