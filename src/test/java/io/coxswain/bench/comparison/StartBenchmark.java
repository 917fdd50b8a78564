package io.coxswain.bench.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Release;
import io.coxswain.testing.Shell;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Measures what a class-data archive saves {@code coxswain status} and the operator's start. */
public final class StartBenchmark {
  private static final int ROUNDS = 5;

  /** No archive can be made in this cache, and the flag is the one that the operator has. */
  private static final String NO_ARCHIVE =
      "XDG_CACHE_HOME=/dev/null JAVA_OPTS=-XX:CompileThresholdScaling=0.1 ";

  private StartBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Release.FIRST.jar();
    try (TestCluster cluster = TestCluster.start(FrameworkRegistry.ALL)) {
      TestNamespace jobs = cluster.namespace();
      jobs.submit(Manifests.tfJob("job", 5, "Never"));
      Path files = cluster.plane().directory();
      Shell shell =
          new Shell(
              cluster,
              Path.of("."),
              Map.of(
                  "XDG_CACHE_HOME",
                  files.toString(),
                  "RELEASE",
                  Release.FIRST.sources().toString()));
      String status = "/coxswain status -n " + jobs.name();
      shell.run("." + status);
      shell.run("until [ -f \"$XDG_CACHE_HOME\"/coxswain/classes/*.jsa ]; do sleep 0.2; done");
      compare(
          "status, beside no archive",
          () -> seconds(shell, "." + status),
          () -> seconds(shell, NO_ARCHIVE + "." + status));
      compare(
          "status, beside 0.1.0",
          () -> seconds(shell, "." + status),
          () -> seconds(shell, "\"$RELEASE\"" + status));

      Path archive = files.resolve("operator.jsa");
      secondsToServe(cluster, "-XX:ArchiveClassesAtExit=" + archive);
      compare(
          "the operator with an archive, beside none",
          () -> secondsToServe(cluster, "-XX:SharedArchiveFile=" + archive),
          () -> secondsToServe(cluster, ""));
    }
  }

  private static void compare(String what, Callable<Double> first, Callable<Double> second)
      throws Exception {
    List<Double> firsts = new ArrayList<>();
    List<Double> seconds = new ArrayList<>();
    List<Double> ratios = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      firsts.add(first.call());
      seconds.add(second.call());
      ratios.add(firsts.get(round) / seconds.get(round));
    }
    System.out.printf(
        "%s: %s s and %s s, ratio %s%n",
        what, Spread.of(firsts), Spread.of(seconds), Spread.of(ratios));
  }

  private static double seconds(Shell shell, String command) {
    long began = System.nanoTime();
    shell.run(command);
    return (System.nanoTime() - began) / 1e9;
  }

  private static double secondsToServe(TestCluster cluster, String javaOptions) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
                "./coxswain", "run", "--kubeconfig=" + cluster.kubeconfig(), "--http-port=0")
            .redirectErrorStream(true);
    command.environment().put("JAVA_OPTS", javaOptions);
    long began = System.nanoTime();
    Process operator = command.start();
    try {
      assertThat(operator.inputReader().lines().anyMatch(line -> line.contains("Serving ")))
          .as("the operator starts")
          .isTrue();
      return (System.nanoTime() - began) / 1e9;
    } finally {
      // Process.destroy would also close the output, which the operator still writes to.
      operator.toHandle().destroy();
      operator.onExit().join();
    }
  }
}
