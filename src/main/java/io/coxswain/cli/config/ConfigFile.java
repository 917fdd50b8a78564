package io.coxswain.cli.config;

import static java.util.stream.Collectors.joining;

import io.coxswain.cli.manifest.Document;
import io.coxswain.cli.manifest.DocumentReader;
import io.coxswain.cli.manifest.FieldLineNumbers;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.text.MessageText;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Reads a configuration file as dotted keys and the text of their values. Each key's parser
 * interprets that text later, so {@code off} and {@code "8080"} mean the same in a file as in a
 * flag.
 */
final class ConfigFile {
  private static final int MAX_DEPTH = 4;
  private static final int MAX_KEY_LENGTH = 200;

  /**
   * Finds a Unicode space other than U+0020. The first alternatives skip the places where one is
   * harmless: comments, quoted text, the inside of a word, and the byte-order mark of a
   * concatenated file.
   */
  private static final Pattern UNUSUAL_SPACE =
      Pattern.compile(
          "(?<!\\S)#[^\\n]*+|'[^'\\n]*+'|\"[^\"\\n]*+\""
              + "|(?<=[\\p{L}\\p{N}])[\\p{Z}\\p{Cf}](?=[\\p{L}\\p{N}])"
              + "|(?<=\\n---\\r?\\n)\\x{FEFF}"
              + "|(?<space>[\\p{Z}\\p{Cf}&&[^ ]])");

  /**
   * The value of one key, not yet parsed.
   *
   * @param source the file and line, the variable or the flag that set it
   * @param comment the comment above the key in the bundled file, which {@code --help} shows
   */
  record Entry(String text, String source, String comment) {
    /** Parses the text, and adds the source and the key to the message of a bad value. */
    <T> T parse(String key, Function<String, T> parser) {
      try {
        return parser.apply(text.strip());
      } catch (IllegalArgumentException e) {
        boolean mayHoldPassword =
            key.equals(ConfigKeys.HISTORY_URL.name()) || text.matches("(?s).*://.*@.*");
        throw new IllegalArgumentException(
            "%s: %s is not valid for %s; %s"
                .formatted(
                    source,
                    mayHoldPassword ? "the value" : MessageText.quote(text),
                    key,
                    e.getMessage()),
            e);
      }
    }
  }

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
    return read(TextFile.read(file));
  }

  static Map<String, Entry> read(TextFile file) {
    return new ConfigFile(file, line -> "").parse();
  }

  private Map<String, Entry> parse() {
    refuseUnusualSpaces();
    for (Document document : DocumentReader.verbatim(file)) {
      if (!document.root().isObject()) {
        throw new IllegalArgumentException(
            sourceOf(document.line()) + ": write keys and their values, as in conf/coxswain.yaml");
      }
      flatten("", document.root(), document.lines(), 1);
    }
    return entries;
  }

  /**
   * YAML treats such a space as a letter, so it would silently change a key, a value or the
   * nesting.
   */
  private void refuseUnusualSpaces() {
    Matcher found = UNUSUAL_SPACE.matcher(file.text());
    while (found.find()) {
      if (found.group("space") != null) {
        throw file.errorAt(
            found.start(),
            "this line has a no-break, wide or invisible space (U+%04X); use an ordinary one"
                .formatted(found.group().codePointAt(0)));
      }
    }
  }

  private void flatten(String prefix, JsonNode mapping, FieldLineNumbers lines, int depth) {
    for (String name : mapping.propertyNames()) {
      String key = prefix + name;
      JsonNode value = mapping.get(name);
      int line = lines.of(mapping, name);
      if (key.length() > MAX_KEY_LENGTH) {
        throw new IllegalArgumentException(
            sourceOf(line) + ": " + MessageText.quote(key) + " is not a configuration key");
      }
      if (value.isNull() && GcKindsConfig.needsValue(key)) {
        throw new IllegalArgumentException(
            "%s: %s has no value; put a space after each colon, and quote a value that has a comma"
                .formatted(sourceOf(line), MessageText.quote(key)));
      }
      if (value.isObject() && depth < MAX_DEPTH) {
        flatten(key + ".", value, lines, depth + 1);
      } else if (!value.isNull()) {
        Entry entry = new Entry(textOf(value, line), sourceOf(line), commentAbove.apply(line));
        if (entries.put(key, entry) != null) {
          throw new IllegalArgumentException(
              entry.source() + ": " + MessageText.quote(key) + " is given twice; keep one");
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
          sourceOf(line) + ": this is nested too deeply; write a single value");
    }
    return value.asString("");
  }

  private String sourceOf(int line) {
    return file.name() + ":" + line;
  }
}
