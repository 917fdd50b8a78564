package io.coxswain.cli;

import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.ConfigOptions;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.config.KubeflowFlags;
import io.coxswain.kube.StartupException;
import io.coxswain.operator.OperatorTimings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code run} command, which runs the operator until the process gets SIGTERM or SIGINT. */
@Command(
    name = "run",
    preprocessor = RunCommand.KubeflowFlagPreprocessor.class,
    header = "Runs the operator.",
    description =
        "Serves the cluster that KUBECONFIG names, or the one that it runs in, until SIGTERM. Each"
            + " flag is also a key of the configuration file and a COXSWAIN_ variable.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Stopped by SIGTERM or Ctrl-C",
      "1:It cannot start, for the reason that it gives",
      "2:The command line or the configuration is wrong"
    })
final class RunCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Overrides KUBECONFIG.")
  @Nullable Path kubeconfig;

  @Mixin ConfigOptions options;

  private final OperatorTimings timings;
  private List<String> warnings = List.of();

  RunCommand(OperatorTimings timings) {
    this.timings = timings;
  }

  /** Lets {@link KubeflowFlags} rewrite the arguments before picocli reads them. */
  static final class KubeflowFlagPreprocessor implements IParameterPreprocessor {
    @Override
    @SuppressWarnings(
        "JdkObsolete") // picocli's interface has a Stack, with the first argument on top
    public boolean preprocess(
        Stack<String> arguments,
        CommandSpec command,
        @Nullable ArgSpec unused,
        Map<String, Object> info) {
      try {
        Collections.reverse(arguments);
        KubeflowFlags flags = new KubeflowFlags(arguments);
        arguments.clear();
        arguments.addAll(flags.arguments());
        Collections.reverse(arguments);
        ((RunCommand) command.userObject()).warnings = flags.warnings();
        return false;
      } catch (IllegalArgumentException e) {
        throw new ParameterException(command.commandLine(), String.valueOf(e.getMessage()), e);
      }
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    Configuration config = options.load();
    Logging.configure(config);
    warnings.forEach(LOG::warn);
    try {
      return serve(config);
    } catch (StartupException failure) {
      if (!config.get(ConfigKeys.LOG_FORMAT).equals("json")) {
        throw failure;
      }
      LOG.error("{}", failure.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  private int serve(Configuration config) throws InterruptedException {
    AtomicBoolean stopping = new AtomicBoolean();
    try (OperatorService service = OperatorService.open(config, kubeconfig, timings)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(service, stopping), "drain"));
      try {
        service.awaitReady();
      } catch (RuntimeException e) {
        if (!stopping.getAndSet(true)) {
          throw e;
        }
      }
      Thread.currentThread().join();
      return ExitCode.OK;
    }
  }

  /** Shuts down and exits with 0. Without the halt, the JVM would exit with the signal's code. */
  private static void stop(OperatorService service, AtomicBoolean stopping) {
    if (!stopping.getAndSet(true)) {
      service.close();
      LOG.info("Stopped");
      Runtime.getRuntime().halt(ExitCode.OK);
    }
  }
}
