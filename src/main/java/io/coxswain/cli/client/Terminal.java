package io.coxswain.cli.client;

import io.coxswain.text.Choices;
import io.coxswain.text.LogSanitizer;
import io.coxswain.text.MessageText;
import io.coxswain.view.BadParameterException;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import tools.jackson.databind.JsonNode;

/** A command's output, and its notes and usage errors. */
public record Terminal(CommandSpec spec) {
  /**
   * Returns what a reader makes of the arguments. If it finds them wrong, that is a usage error.
   */
  public <T> T readArguments(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
  }

  /** Returns a value of an option in lower case, or throws {@link BadParameterException}. */
  public static String choose(String option, String value, String... choices) {
    return Choices.match(value, List.of(choices))
        .orElseThrow(
            () ->
                new BadParameterException(option, value, "use " + Choices.anyOf(List.of(choices))));
  }

  public PrintWriter out() {
    return spec.commandLine().getOut();
  }

  public void print(List<String> lines) {
    lines.forEach(line -> out().print(line + "\n"));
    out().flush();
  }

  public void print(JsonNode json) {
    print(List.of(LogSanitizer.escapeJson(json.toPrettyString())));
  }

  /** Prints one line on standard error. */
  public void note(String text) {
    out().flush();
    spec.commandLine().getErr().println("coxswain: " + MessageText.oneLine(text));
  }
}
