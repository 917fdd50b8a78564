package io.coxswain.cli.manifest;

import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** Reads a file of YAML documents or of JSON objects. */
public final class DocumentReader {
  private static final Pattern JSON = Pattern.compile("\\s*+\\{\\s*+\"");

  /** kubectl cuts a file at each line that starts with {@code ---}, before it parses the parts. */
  private static final Pattern MISCUT =
      Pattern.compile("^(?:%|---[ \\t]*+[^#\\s])|\\r---", Pattern.MULTILINE);

  /** Joining files leaves the byte-order mark of each at the top of its document. */
  private static final Pattern INNER_MARK = Pattern.compile("(?<=\\n---\\r?\\n)\uFEFF");

  /** Steps over comments, quoted text and words, to find an odd space that is inside none. */
  private static final Pattern ODD_SPACE =
      Pattern.compile(
          "(?<!\\S)#[^\\n]*+|'[^'\\n]*+'|\"[^\"\\n]*+\""
              + "|(?<=[\\p{L}\\p{N}])[\\p{Z}\\p{Cf}](?=[\\p{L}\\p{N}])"
              + "|(?<odd>[\\p{Z}\\p{Cf}&&[^ ]])");

  private DocumentReader() {}

  /** Values have the types that kubectl gives them. */
  static List<Document> forKubectl(TextFile file) {
    Matcher miscut = MISCUT.matcher(file.text());
    if (miscut.find()) {
      throw new BadFileException(
          file.name(),
          TextFile.lineAt(file.text(), miscut.start()),
          "kubectl wants --- on a line of its own that follows a line feed, and no YAML directive");
    }
    return read(file, YamlScalars::resolve);
  }

  /** Values are left as they were written: {@code off} and {@code 007} are words. */
  public static List<Document> verbatim(TextFile file) {
    refuseOddSpaces(file);
    return read(file, YamlScalars::verbatim);
  }

  /**
   * To YAML such a space is a letter, so it would silently change a key, a value or the nesting.
   */
  private static void refuseOddSpaces(TextFile file) {
    Matcher found = ODD_SPACE.matcher(INNER_MARK.matcher(file.text()).replaceAll(" "));
    while (found.find()) {
      if (found.group("odd") != null) {
        throw new BadFileException(
            file.name(),
            TextFile.lineAt(file.text(), found.start()),
            "this line has a no-break, wide or invisible space (U+%04X); use an ordinary one"
                .formatted(found.group().codePointAt(0)));
      }
    }
  }

  private static List<Document> read(TextFile file, Function<String, JsonNode> scalars) {
    if (!JSON.matcher(file.text()).lookingAt()) {
      return yaml(file, scalars);
    }
    try {
      return json(file);
    } catch (JacksonException notJson) {
      try {
        return yaml(file, scalars);
      } catch (BadFileException notYaml) {
        throw new BadFileException(
            file.name(),
            notJson.getLocation() == null ? 1 : notJson.getLocation().getLineNr(),
            "this is not valid JSON: " + Words.head(notJson.getOriginalMessage(), 200));
      }
    }
  }

  private static List<Document> yaml(TextFile file, Function<String, JsonNode> scalars) {
    String text = INNER_MARK.matcher(file.text()).replaceAll("");
    return new YamlReader(new TextFile(file.name(), text), scalars).read();
  }

  private static List<Document> json(TextFile file) {
    TreeBuilder tree = new TreeBuilder(file.name());
    try (JsonParser parser = Json.MAPPER.createParser(file.text())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        int line = parser.currentTokenLocation().getLineNr();
        switch (token) {
          case START_OBJECT -> tree.begin(Json.object(), line);
          case START_ARRAY -> tree.begin(Json.MAPPER.createArrayNode(), line);
          case END_OBJECT, END_ARRAY -> tree.end();
          case PROPERTY_NAME -> tree.key(parser.currentName(), false, line);
          case VALUE_STRING -> tree.scalar(Json.MAPPER.stringNode(parser.getString()), line);
          default -> tree.scalar(literal(file, parser.getString(), line), line);
        }
      }
    }
    return tree.documents();
  }

  private static JsonNode literal(TextFile file, String word, int line) {
    JsonNode value = YamlScalars.resolve(word);
    if (value.isString()) {
      throw new BadFileException(file.name(), line, Words.quote(word) + " is too large a number");
    }
    return value;
  }
}
