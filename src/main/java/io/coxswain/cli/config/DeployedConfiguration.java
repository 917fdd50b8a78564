package io.coxswain.cli.config;

import io.coxswain.cli.config.ConfigFile.Entry;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.operator.OperatorOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Works out what an operator in a pod serves, from its file, its variables and its arguments. Keys
 * that name a file are left out, because such a file is in the pod and not on this machine.
 */
public final class DeployedConfiguration {
  private DeployedConfiguration() {}

  /** Throws {@link IllegalArgumentException} with the message that the operator would exit with. */
  public static OperatorOptions read(
      TextFile file, Map<String, String> variables, List<String> arguments) {
    Map<String, Entry> entries = new LinkedHashMap<>(ConfigFile.read(file));
    entries.putAll(Configuration.fromVariables(variables));
    entries.putAll(fromFlags(new KubeflowFlags(arguments).arguments()));
    entries.keySet().removeIf(key -> key.endsWith("-file") || key.endsWith("-dir"));
    return Configuration.of(entries).operator();
  }

  /** Returns the path of the file that the operator reads, or an empty string if it reads none. */
  public static String fileOf(Map<String, String> variables, List<String> arguments) {
    return valueOf("--config", arguments)
        .orElse(variables.getOrDefault(Configuration.FILE_VARIABLE, ""));
  }

  private static Map<String, Entry> fromFlags(List<String> arguments) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (ConfigKey<?> key : ConfigKeys.ALL) {
      // This flag may stand without a value, and says nothing about what is served.
      if (!key.equals(ConfigKeys.CLUSTER)) {
        valueOf(key.flag(), arguments)
            .ifPresent(text -> entries.put(key.name(), new Entry(text, key.flag(), "")));
      }
    }
    return entries;
  }

  /** The last value wins, as it does on the command line. */
  private static Optional<String> valueOf(String flag, List<String> arguments) {
    for (int index = arguments.size() - 1; index >= 0; index--) {
      String argument = arguments.get(index);
      if (argument.startsWith(flag + "=")) {
        return Optional.of(argument.substring(flag.length() + 1));
      }
      if (argument.equals(flag) && index + 1 < arguments.size()) {
        return Optional.of(arguments.get(index + 1));
      }
    }
    return Optional.empty();
  }
}
