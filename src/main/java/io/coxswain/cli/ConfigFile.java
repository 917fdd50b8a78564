package io.coxswain.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.coxswain.job.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.comments.CommentLine;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A YAML file as dotted keys and the text of their values. Each key's own parser reads that text,
 * so {@code off} and {@code "8080"} mean in a file what they mean in a flag.
 */
final class ConfigFile {
  private static final String BUNDLED = "/conf/coxswain.yaml";
  private static final int LARGEST = 1 << 20;
  private static final int DEEPEST = 3;

  /**
   * One key's value.
   *
   * @param source where the user wrote it
   * @param comment what stands above it in a file
   */
  record Entry(String text, String source, String comment) {}

  private final String name;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  private ConfigFile(String name) {
    this.name = name;
  }

  static Map<String, Entry> bundled() {
    try (InputStream content = requireNonNull(ConfigFile.class.getResourceAsStream(BUNDLED))) {
      return new ConfigFile(BUNDLED)
          .parse(content.readAllBytes(), new LoaderOptions().setProcessComments(true));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws {@link IllegalArgumentException} with a message for the user. */
  static Map<String, Entry> read(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      byte[] bytes = content.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new IllegalArgumentException(file + " is larger than 1 MiB");
      }
      LoaderOptions options = new LoaderOptions();
      options.setMergeOnCompose(true);
      options.setMaxAliasesForCollections(1_000);
      return new ConfigFile(file.toString()).parse(bytes, options);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read "
              + file
              + (e instanceof NoSuchFileException ? ": there is no such file" : ": " + e),
          e);
    }
  }

  private Map<String, Entry> parse(byte[] content, LoaderOptions options) {
    try {
      for (Node document :
          new Yaml(options).composeAll(new UnicodeReader(new ByteArrayInputStream(content)))) {
        if (document instanceof MappingNode keys) {
          flatten("", keys, 1);
        } else if (!document.getTag().equals(Tag.NULL)) {
          throw new IllegalArgumentException(
              placeOf(document) + ": write keys and their values, as in conf/coxswain.yaml");
        }
      }
      return entries;
    } catch (MarkedYAMLException e) {
      throw new IllegalArgumentException(
          "%s:%d: this is not valid YAML: %s"
              .formatted(name, e.getProblemMark().getLine() + 1, e.getProblem()),
          e);
    } catch (YAMLException e) {
      throw new IllegalArgumentException(
          name + " is not valid YAML in UTF-8: " + e.getMessage(), e);
    }
  }

  private void flatten(String prefix, MappingNode mapping, int depth) {
    for (NodeTuple pair : mapping.getValue()) {
      String key = prefix + scalar(pair.getKeyNode());
      Node value = pair.getValueNode();
      if (value instanceof MappingNode nested && depth < DEEPEST) {
        flatten(key + ".", nested, depth + 1);
      } else if (!value.getTag().equals(Tag.NULL)) {
        Entry entry =
            new Entry(textOf(value), placeOf(pair.getKeyNode()), commentOf(pair.getKeyNode()));
        if (entries.put(key, entry) != null) {
          throw new IllegalArgumentException(
              entry.source() + ": " + Words.quote(key) + " is given twice; keep one");
        }
      }
    }
  }

  private String textOf(Node value) {
    return value instanceof SequenceNode list
        ? list.getValue().stream().map(this::scalar).collect(joining(","))
        : scalar(value);
  }

  private String scalar(Node node) {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw new IllegalArgumentException(
        placeOf(node) + ": this is nested too deeply; write a single value");
  }

  private String placeOf(Node node) {
    return name + ":" + (node.getStartMark().getLine() + 1);
  }

  private static String commentOf(Node key) {
    List<CommentLine> lines = requireNonNullElse(key.getBlockComments(), List.of());
    return lines.isEmpty() ? "" : lines.get(lines.size() - 1).getValue().strip();
  }
}
