package io.coxswain.cli.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * A picocli mixin that adds {@code --config}, and a flag for every configuration key, to a command.
 */
public final class ConfigOptions {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A YAML file with any of the keys of conf/coxswain.yaml.")
  @Nullable Path file;

  private @Nullable CommandSpec command;

  @Spec(Spec.Target.MIXEE)
  void addFlagsTo(CommandSpec mixee) {
    command = mixee;
    for (ConfigKey<?> key : ConfigKeys.ALL) {
      ConfigFile.Entry entry = Configuration.defaultOf(key);
      String description =
          entry.comment() + (entry.text().isEmpty() ? "" : " Default: " + entry.text() + ".");
      mixee.addOption(
          OptionSpec.builder(key.flag())
              .paramLabel("VALUE")
              .type(String.class)
              .arity(key.equals(ConfigKeys.CLUSTER) ? "0..1" : "1")
              .fallbackValue("true")
              .description(description)
              .build());
    }
    mixee.usageMessage().abbreviateSynopsis(true).sortOptions(false).width(100);
  }

  public Configuration load() {
    CommandSpec spec = requireNonNull(command);
    Map<ConfigKey<?>, String> flags = new HashMap<>();
    for (ConfigKey<?> key : ConfigKeys.ALL) {
      String text = spec.findOption(key.flag()).getValue();
      if (text != null) {
        flags.put(key, text);
      }
    }
    String fileFromEnvironment = System.getenv().getOrDefault(Configuration.FILE_VARIABLE, "");
    try {
      return Configuration.of(
          file != null || fileFromEnvironment.isEmpty() ? file : Path.of(fileFromEnvironment),
          System.getenv(),
          flags);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
  }
}
