package io.coxswain.cli.local;

import io.coxswain.cli.config.ConfigOptions;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.local.host.PythonLocator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The {@code demo} command, which runs a bundled TensorFlow job locally and kills one worker to
 * show recovery.
 */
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
public final class DemoCommand implements Callable<Integer> {
  private static final String EXAMPLE = "k8s/examples/tfjob-train.yaml";
  private static final String POD_TO_KILL = "train-worker-1";
  private static final String CHECKPOINT_LINE = "checkpoint saved";
  private static final int CHECKPOINTS_BEFORE_KILL = 3;

  @Spec CommandSpec spec;
  @Mixin ConfigOptions options;

  @Option(names = "--no-kill", description = "Leave the workers alone.")
  boolean noKill;

  @Override
  public Integer call() {
    Configuration config = options.load();
    ConsoleOutput console = new ConsoleOutput(spec.commandLine().getOut());
    return InterruptibleTask.run(
        spec.commandLine().getErr(),
        () -> {
          List<Manifest> job = ManifestReader.bundled(EXAMPLE);
          LocalCluster cluster =
              new LocalCluster(
                  config,
                  console,
                  PythonLocator.WITH_TENSORFLOW.locate(console::notice),
                  /* keepVolumes= */ false);
          return noKill
              ? cluster.run(job)
              : cluster.run(
                  job,
                  new DemoPodKiller(
                      console, POD_TO_KILL, CHECKPOINT_LINE, CHECKPOINTS_BEFORE_KILL));
        });
  }
}
