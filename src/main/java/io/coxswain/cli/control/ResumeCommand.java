package io.coxswain.cli.control;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code resume} command. */
@Command(
    name = "resume",
    header = "Lets a suspended job run again.",
    description = "All its replicas start afresh.")
public final class ResumeCommand implements Callable<Integer> {
  @Mixin JobPatch patch = new JobPatch();

  @Override
  public Integer call() throws InterruptedException {
    return patch.apply(job -> SuspendField.set(job, false));
  }
}
