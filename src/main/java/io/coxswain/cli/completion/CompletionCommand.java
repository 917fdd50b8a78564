package io.coxswain.cli.completion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coxswain.cli.client.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code completion} command, which prints a script that asks {@link Completer}. */
@Command(
    name = "completion",
    header = "Prints the script that completes commands in a shell.",
    description =
        "Add this to ~/.bashrc, or the same for zsh to ~/.zshrc: source <(coxswain completion"
            + " bash)")
public final class CompletionCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "SHELL",
      completionCandidates = Shells.class,
      description = "bash or zsh.")
  String shell = "";

  /** The shells that have a script. */
  static final class Shells implements Iterable<String> {
    private static final List<String> ALL = List.of("bash", "zsh");

    @Override
    public Iterator<String> iterator() {
      return ALL.iterator();
    }
  }

  @Override
  public Integer call() throws IOException {
    Terminal terminal = new Terminal(spec);
    String name =
        terminal.readArguments(
            () -> Terminal.choose("SHELL", shell, Shells.ALL.toArray(String[]::new)));
    try (InputStream script =
        requireNonNull(CompletionCommand.class.getResourceAsStream("completion." + name))) {
      terminal.print(new String(script.readAllBytes(), UTF_8).lines().toList());
    }
    return ExitCode.OK;
  }
}
