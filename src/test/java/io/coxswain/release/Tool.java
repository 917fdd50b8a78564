package io.coxswain.release;

import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.local.host.CondaInstaller;
import java.nio.file.Path;
import java.util.List;

/** The programs that build and install a release. Each is installed on first use. */
public enum Tool {
  HELM,
  CRANE,
  KUBECTL;

  public Path path() {
    return switch (this) {
      case HELM -> install("helm", "kubernetes-helm", "4.2.0");
      case CRANE -> install("crane", "crane", "0.21.6");
      case KUBECTL -> KubeBinaries.locate(System.err::println).kubectl().orElseThrow();
    };
  }

  ProcessBuilder command(String... arguments) {
    ProcessBuilder command = new ProcessBuilder(path().toString());
    command.command().addAll(List.of(arguments));
    return command;
  }

  String run(String... arguments) {
    return Command.run(command(arguments));
  }

  private static Path install(String program, String condaPackage, String version) {
    CondaInstaller.Environment environment =
        new CondaInstaller.Environment(
            program + "-" + version,
            List.of(condaPackage + "=" + version),
            "leave out the tests of the release");
    return new CondaInstaller(System.err::println).install(environment).resolve(program);
  }
}
