package io.coxswain.cli.manifest;

import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import tools.jackson.databind.JsonNode;

/**
 * Parses a YAML or JSON file into its documents, or throws {@link BadFileException}. JSON is read
 * as YAML, of which it is almost a subset.
 */
public final class DocumentReader {
  /** kubectl splits a file at each line that starts with {@code ---} before it parses the parts. */
  private static final Pattern BAD_SEPARATOR =
      Pattern.compile("(?m)^(?:%|---[ \\t]*+[^#\\s])|\\r---");

  /** These characters are line breaks in YAML and ordinary text in JSON. */
  private static final String AMBIGUOUS_BREAKS = "\u0085\u2028\u2029";

  /** Concatenating files leaves the byte-order mark of each at the start of its document. */
  private static final Pattern INNER_BOM = Pattern.compile("\uFEFF(?<=\\n---\\r?\\n.)");

  /** What pasting from a web page leaves behind. The parser often fails on it only lines later. */
  private static final Pattern PASTED =
      Pattern.compile("(?m)^```|^ *+(?:- )?(?:[\\w./-]++:|-)?[\\p{Zs}&&[^ ]]");

  private static final Pattern SLASH_COMMENT = Pattern.compile("(?<!\\S)/[/*]\\s");

  private static final Pattern JSON_START = Pattern.compile("\\s*+\\{\\s*+\"");

  static {
    // This is the one escape of JSON that YAML 1.1 lacks. SnakeYAML has no option for it.
    ScannerImpl.ESCAPE_REPLACEMENTS.put('/', "/");
  }

  private DocumentReader() {}

  /** Gives each unquoted value the type that kubectl gives it. */
  static List<Document> forKubectl(TextFile file) {
    Matcher separator = BAD_SEPARATOR.matcher(file.text());
    if (separator.find()) {
      throw file.errorAt(
          separator.start(),
          "kubectl wants --- on a line of its own that follows a line feed, and no YAML directive");
    }
    return read(file, YamlScalars::resolve);
  }

  /** Keeps each value as it was written, so {@code off} and {@code 007} are strings. */
  public static List<Document> verbatim(TextFile file) {
    return read(file, YamlScalars::verbatim);
  }

  private static List<Document> read(TextFile original, Function<String, JsonNode> scalars) {
    String text = INNER_BOM.matcher(original.text()).replaceAll("");
    TextFile file = new TextFile(original.name(), replaceTabsAroundJson(text));
    refuseBadCharacters(file);
    try {
      return parse(file, new YamlToJson(file.name(), scalars));
    } catch (MarkedYAMLException e) {
      throw syntaxError(file, e);
    } catch (BadFileException e) {
      throw e;
    } catch (YAMLException | IllegalArgumentException e) {
      throw new BadFileException(file.name(), "this is not valid YAML or JSON: " + e.getMessage());
    }
  }

  /**
   * JSON allows tabs before and after its outermost braces, and YAML does not. A file with a {@code
   * ---} is left alone, because it may end in a YAML value that the tabs belong to.
   */
  private static String replaceTabsAroundJson(String text) {
    if (!JSON_START.matcher(text).lookingAt() || text.contains("\n---")) {
      return text;
    }
    int start = text.indexOf('{');
    int end = text.stripTrailing().length();
    return text.substring(0, start).replace('\t', ' ')
        + text.substring(start, end)
        + text.substring(end).replace('\t', ' ');
  }

  private static List<Document> parse(TextFile file, YamlToJson converter) {
    // YamlLimits and YamlToJson replace these checks, with messages that name the line.
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    options.setNestingDepthLimit(Integer.MAX_VALUE);
    options.setTagInspector(tag -> true);

    // The limits get a pass of their own, so a file that exceeds one never takes a tree's memory.
    YamlLimits limits = new YamlLimits(file.name());
    for (Parser events = parser(file, options); !events.checkEvent(Event.ID.StreamEnd); ) {
      limits.check(events.getEvent());
    }

    List<Document> documents = new ArrayList<>();
    Parser parser = parser(file, options);
    while (true) {
      // A reused composer would clear its largest table of anchors again after every document.
      Composer composer = new Composer(parser, YamlToJson.RESOLVER, options);
      if (!composer.checkNode()) {
        return documents;
      }
      converter.document(composer.getNode()).ifPresent(documents::add);
    }
  }

  private static Parser parser(TextFile file, LoaderOptions options) {
    return new ParserImpl(
        new JsonStreamScanner(new ScannerImpl(new InMemoryStreamReader(file.text()), options)));
  }

  private static void refuseBadCharacters(TextFile file) {
    OptionalInt bad =
        file.text()
            .codePoints()
            .filter(each -> !StreamReader.isPrintable(each) || AMBIGUOUS_BREAKS.indexOf(each) >= 0)
            .findFirst();
    if (bad.isPresent()) {
      int character = bad.getAsInt();
      throw file.errorAt(
          file.text().indexOf(character),
          StreamReader.isPrintable(character)
              ? "tools disagree on whether U+%1$04X ends a line; remove it, or write \\u%1$04X in double quotes"
                  .formatted(character)
              : "YAML does not allow the character U+%04X; remove it".formatted(character));
    }
  }

  private static BadFileException syntaxError(TextFile file, MarkedYAMLException e) {
    int line = Document.lineOf(e.getProblemMark());
    Matcher pasted = PASTED.matcher(file.text());
    if (pasted.find() && file.lineAt(pasted.start()) <= line) {
      return file.errorAt(
          pasted.start(),
          pasted.group().endsWith("`")
              ? "this is a Markdown code fence; remove it"
              : "this line has a no-break or wide space; replace it with an ordinary one");
    }
    String problem = MessageText.head(e.getProblem(), 200);
    if (problem.contains("(TAB)")) {
      problem = "a tab cannot stand here; use spaces";
    } else if (e.getContext() != null && e.getContextMark() != null) {
      problem += ", %s from line %d".formatted(e.getContext(), Document.lineOf(e.getContextMark()));
    }
    int offset = e.getProblemMark().getIndex();
    if (SLASH_COMMENT.matcher(file.text()).region(Math.max(0, offset - 200), offset).find()) {
      problem += "; if // or /* starts a comment here or just above, remove it";
    }
    return new BadFileException(file.name(), line, "this is not valid YAML or JSON: " + problem);
  }
}
