package io.coxswain.cli.config;

import static java.util.stream.Collectors.joining;

import io.coxswain.cli.manifest.Document;
import io.coxswain.cli.manifest.DocumentReader;
import io.coxswain.cli.manifest.FieldLineNumbers;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.text.Words;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;

/**
 * A YAML file as dotted keys and the text of their values. Each key's own parser reads that text,
 * so {@code off} and {@code "8080"} mean in a file what they mean in a flag.
 */
final class ConfigFile {
  private static final int DEEPEST = 3;
  private static final int LONGEST_KEY = 200;

  /**
   * One key's value.
   *
   * @param source where the user wrote it
   * @param comment what stands above it in the bundled file
   */
  record Entry(String text, String source, String comment) {}

  private final TextFile file;
  private final IntFunction<String> commentAbove;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  private ConfigFile(TextFile file, IntFunction<String> commentAbove) {
    this.file = file;
    this.commentAbove = commentAbove;
  }

  static Map<String, Entry> bundled() {
    TextFile file = TextFile.bundled("conf/coxswain.yaml");
    List<String> lines = file.text().lines().map(String::strip).toList();
    return new ConfigFile(file, line -> lines.get(line - 2).replaceFirst("^# ", "")).parse();
  }

  /** Throws {@link IllegalArgumentException} with a message for the user. */
  static Map<String, Entry> read(Path file) {
    return new ConfigFile(TextFile.read(file), line -> "").parse();
  }

  private Map<String, Entry> parse() {
    for (Document document : DocumentReader.verbatim(file)) {
      if (!document.root().isObject()) {
        throw new IllegalArgumentException(
            placeOf(document.line()) + ": write keys and their values, as in conf/coxswain.yaml");
      }
      flatten("", document.root(), document.lines(), 1);
    }
    return entries;
  }

  private void flatten(String prefix, JsonNode mapping, FieldLineNumbers lines, int depth) {
    for (String name : mapping.propertyNames()) {
      String key = prefix + name;
      JsonNode value = mapping.get(name);
      int line = lines.of(mapping, name);
      if (key.length() > LONGEST_KEY) {
        throw new IllegalArgumentException(
            placeOf(line) + ": " + Words.quote(key) + " is not a configuration key");
      }
      if (value.isObject() && depth < DEEPEST) {
        flatten(key + ".", value, lines, depth + 1);
      } else if (!value.isNull()) {
        Entry entry = new Entry(textOf(value, line), placeOf(line), commentAbove.apply(line));
        if (entries.put(key, entry) != null) {
          throw new IllegalArgumentException(
              entry.source() + ": " + Words.quote(key) + " is given twice; keep one");
        }
      }
    }
  }

  private String textOf(JsonNode value, int line) {
    return value.isArray()
        ? value.valueStream().map(item -> scalar(item, line)).collect(joining(","))
        : scalar(value, line);
  }

  private String scalar(JsonNode value, int line) {
    if (value.isContainer()) {
      throw new IllegalArgumentException(
          placeOf(line) + ": this is nested too deeply; write a single value");
    }
    return value.asString("");
  }

  private String placeOf(int line) {
    return file.name() + ":" + line;
  }
}
