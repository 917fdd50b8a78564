package io.coxswain.cli;

import io.coxswain.local.Console;
import io.coxswain.local.Crash;
import io.coxswain.local.Python;
import io.coxswain.manifest.Manifest;
import io.coxswain.manifest.Manifests;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    header = "Trains with two TensorFlow workers on this machine, kills one, and recovers.",
    description =
        "Runs the bundled tfjob-train.yaml in local mode. Installs TensorFlow from conda-forge"
            + " unless python3 has it.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The job succeeded",
      "1:The job or its set-up failed",
      "2:The command line or the configuration is wrong"
    })
final class DemoCommand implements Callable<Integer> {
  private static final String EXAMPLE = "k8s/examples/tfjob-train.yaml";
  private static final String VICTIM = "train-worker-1";
  private static final String CHECKPOINT = "checkpoint saved";
  private static final int CHECKPOINTS_BEFORE_KILL = 3;

  @Spec CommandSpec spec;
  @Mixin ConfigOptions options;

  @Option(names = "--no-kill", description = "Leave the workers alone.")
  boolean noKill;

  @Override
  public Integer call() {
    Configuration config = options.load();
    Console console = new Console(spec.commandLine().getOut());
    return Foreground.run(
        spec.commandLine().getErr(),
        () -> {
          List<Manifest> job = Manifests.bundled(EXAMPLE);
          LocalCluster cluster =
              new LocalCluster(
                  config,
                  console,
                  Python.WITH_TENSORFLOW.locate(console::notice),
                  /* keepVolumes= */ false);
          return noKill
              ? cluster.run(job)
              : cluster.run(job, new Crash(console, VICTIM, CHECKPOINT, CHECKPOINTS_BEFORE_KILL));
        });
  }
}
