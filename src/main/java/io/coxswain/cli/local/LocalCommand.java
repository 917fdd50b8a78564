package io.coxswain.cli.local;

import io.coxswain.cli.config.ConfigOptions;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.local.host.SearchPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code local} command, which runs jobs on this machine without a cluster. */
@Command(
    name = "local",
    header = "Runs jobs on this machine, with no cluster.",
    description = {
      "Starts etcd, kube-apiserver, the operator, and a node that runs each pod's command as one of"
          + " your own processes.",
      "With files, runs their jobs and exits with 0 only if all succeed. Without, stays up for"
          + " kubectl."
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Every job succeeded",
      "1:A job did not, a file was refused, or set-up failed",
      "2:The command line or the configuration is wrong"
    })
public final class LocalCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ConfigOptions options;

  @Parameters(
      paramLabel = "FILE",
      description = "Jobs, and other objects that they need, as YAML or JSON; - is standard input.")
  List<Path> files = new ArrayList<>();

  @Override
  public Integer call() {
    Configuration config = options.load();
    ConsoleOutput console = new ConsoleOutput(spec.commandLine().getOut());
    return InterruptibleTask.run(
        spec.commandLine().getErr(),
        () -> {
          LocalCluster cluster =
              new LocalCluster(config, console, SearchPath.system(), /* keepVolumes= */ true);
          return files.isEmpty() ? cluster.serveUntilInterrupted() : cluster.run(read(files));
        });
  }

  private static List<Manifest> read(List<Path> files) {
    return files.stream()
        .flatMap(file -> ManifestReader.read(TextFile.readArgument(file)).stream())
        .toList();
  }
}
