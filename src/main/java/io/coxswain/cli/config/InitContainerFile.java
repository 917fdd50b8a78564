package io.coxswain.cli.config;

import io.coxswain.cli.manifest.TextFile;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.core.JacksonException;

/**
 * Reads the file in which an administrator replaces the init containers of PyTorch Workers. It has
 * Kubeflow's template format.
 */
final class InitContainerFile {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{\\{\\s*\\.(MasterAddr|InitContainerImage|MaxTries)\\s*}}");

  private InitContainerFile() {}

  /**
   * Returns the containers as JSON with the placeholders intact, or an empty string if no file is
   * named.
   */
  static String read(String file) {
    if (file.isEmpty()) {
      return "";
    }
    try {
      // Braces start a mapping in YAML, so each placeholder is a plain word while the file is
      // parsed.
      String yaml =
          PLACEHOLDER.matcher(TextFile.read(Path.of(file)).text()).replaceAll("PLACEHOLDER_$1_END");
      if (yaml.contains("{{")) {
        throw new IllegalArgumentException(
            "use only the placeholders {{.MasterAddr}}, {{.InitContainerImage}} and {{.MaxTries}}");
      }
      Object containers = new Yaml(new SafeConstructor(new LoaderOptions())).load(yaml);
      if (!(containers instanceof List<?> list) || !list.stream().allMatch(Map.class::isInstance)) {
        throw new IllegalArgumentException("the file must hold a list of containers");
      }
      return Json.write(containers).replaceAll("PLACEHOLDER_([A-Za-z]+)_END", "{{.$1}}");
    } catch (YAMLException | JacksonException e) {
      throw new IllegalArgumentException(
          "the file is not YAML: " + MessageText.oneLine(String.valueOf(e.getMessage())), e);
    }
  }
}
