package io.coxswain.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.cli.check.CheckCommand;
import io.coxswain.cli.completion.Completer;
import io.coxswain.cli.completion.CompletionCommand;
import io.coxswain.cli.control.RerunCommand;
import io.coxswain.cli.control.RestartCommand;
import io.coxswain.cli.control.ResumeCommand;
import io.coxswain.cli.control.SuspendCommand;
import io.coxswain.cli.doctor.DoctorCommand;
import io.coxswain.cli.history.HistoryCommand;
import io.coxswain.cli.history.UsageCommand;
import io.coxswain.cli.local.DemoCommand;
import io.coxswain.cli.local.LocalCommand;
import io.coxswain.cli.logs.LogsCommand;
import io.coxswain.cli.status.StatusCommand;
import io.coxswain.cli.status.WaitCommand;
import io.coxswain.kube.StartupException;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.text.MessageText;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Parses the command line and runs a subcommand. A user's error is reported in one line, without a
 * stack trace.
 */
@Command(
    name = "coxswain",
    scope = ScopeType.INHERIT,
    versionProvider = Coxswain.Version.class,
    description = "A Kubernetes operator for distributed machine-learning training.")
public final class Coxswain {
  /** The launcher sets this property when it runs as a plugin of kubectl. */
  private static final String IS_PLUGIN = "coxswain.plugin";

  private static final List<Map.Entry<String, Class<?>>> SUBCOMMANDS =
      List.of(
          Map.entry("run", RunCommand.class),
          Map.entry("local", LocalCommand.class),
          Map.entry("demo", DemoCommand.class),
          Map.entry("check", CheckCommand.class),
          Map.entry("status", StatusCommand.class),
          Map.entry("logs", LogsCommand.class),
          Map.entry("wait", WaitCommand.class),
          Map.entry("suspend", SuspendCommand.class),
          Map.entry("resume", ResumeCommand.class),
          Map.entry("restart", RestartCommand.class),
          Map.entry("rerun", RerunCommand.class),
          Map.entry("history", HistoryCommand.class),
          Map.entry("usage", UsageCommand.class),
          Map.entry("doctor", DoctorCommand.class),
          Map.entry("completion", CompletionCommand.class));

  // picocli's standard help options need variable interpolation, which commandLine() turns off.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show the version.")
  boolean version;

  private Coxswain() {}

  public static void main(String[] args) throws InterruptedException {
    Logging.warningsOnly();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, cause) ->
            Logging.reportUncaught(LoggerFactory.getLogger(Coxswain.class), thread, cause));
    List<String> words = List.of(args);
    if (words.indexOf(Completer.ARGUMENT) == 0) {
      List<String> typed = words.subList(1, words.size());
      Completer.complete(commandLineFor(typed.size() > 1 ? typed : List.of()), typed)
          .forEach(System.out::println);
      System.exit(ExitCode.OK);
    }
    System.exit(commandLineFor(words).execute(args));
  }

  /**
   * picocli inspects every subcommand that it is given, which takes time, so it gets only the one
   * that runs.
   */
  private static CommandLine commandLineFor(List<String> words) {
    List<Map.Entry<String, Class<?>>> named =
        SUBCOMMANDS.stream().filter(each -> words.indexOf(each.getKey()) == 0).toList();
    return commandLine(OperatorTimings.DEFAULT, named.isEmpty() ? SUBCOMMANDS : named);
  }

  public static CommandLine commandLine() {
    return commandLine(OperatorTimings.DEFAULT);
  }

  static CommandLine commandLine(OperatorTimings timings) {
    return commandLine(timings, SUBCOMMANDS);
  }

  private static CommandLine commandLine(
      OperatorTimings timings, List<Map.Entry<String, Class<?>>> subcommands) {
    IFactory commands =
        new IFactory() {
          @Override
          public <K> K create(Class<K> type) throws Exception {
            return type == RunCommand.class
                ? type.cast(new RunCommand(timings))
                : CommandLine.defaultFactory().create(type);
          }
        };
    CommandLine root = new CommandLine(new Coxswain(), commands);
    if (Boolean.getBoolean(IS_PLUGIN)) {
      root.setCommandName("kubectl coxswain");
    }
    subcommands.forEach(each -> root.addSubcommand(each.getKey(), each.getValue()));
    return root.setOut(inUtf8(System.out))
        .setErr(inUtf8(System.err))
        .registerConverter(Path.class, Coxswain::path)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler(Coxswain::reportUsageError)
        .setExecutionExceptionHandler(Coxswain::reportFailure);
  }

  /**
   * Forces UTF-8, because in the C locale Java prints a question mark for each non-ASCII character.
   */
  private static PrintWriter inUtf8(PrintStream stream) {
    return new PrintWriter(stream, true, UTF_8);
  }

  private static Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "this locale cannot spell the file's name; set LC_ALL=C.UTF-8");
    }
  }

  private static int reportUsageError(ParameterException error, String[] args) {
    CommandLine command = error.getCommandLine();
    command
        .getErr()
        .println("coxswain: " + MessageText.oneLine(String.valueOf(error.getMessage())));
    if (command.getParent() == null) {
      command.usage(command.getErr());
    } else if (error.getCause() == null
        && !UnmatchedArgumentException.printSuggestions(error, command.getErr())) {
      command.getErr().println("Try " + command.getCommandSpec().qualifiedName() + " --help");
    }
    return ExitCode.USAGE;
  }

  private static int reportFailure(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(failure instanceof StartupException)) {
      throw failure;
    }
    command
        .getErr()
        .println("coxswain: " + MessageText.oneLine(String.valueOf(failure.getMessage())));
    return ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "coxswain "
            + requireNonNullElse(
                Coxswain.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }
}
