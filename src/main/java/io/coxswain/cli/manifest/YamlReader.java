package io.coxswain.cli.manifest;

import io.coxswain.cli.manifest.TreeBuilder.Value;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import tools.jackson.databind.JsonNode;

/** Reads YAML from the parser's events, since a tree of its own nodes has no bound in memory. */
final class YamlReader {
  private static final int LONGEST_LINE = 2 << 20;
  private static final Pattern DEBRIS =
      Pattern.compile("(?m)^```|^ *+(?:- )?(?:[\\w./-]++:|-)?[\\p{Zs}&&[^ ]]");

  private final TextFile file;
  private final Function<String, JsonNode> scalars;
  private final TreeBuilder tree;
  private final Map<String, Value> anchors = new HashMap<>();
  private final Deque<String> openAnchors = new ArrayDeque<>();
  private int sizeBeforeDocument;
  private int fromAliases;

  /** The function gives the meaning of a value that is not quoted. */
  YamlReader(TextFile file, Function<String, JsonNode> scalars) {
    this.file = file;
    this.scalars = scalars;
    this.tree = new TreeBuilder(file.name());
  }

  List<Document> read() {
    refuseLongLines();
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    try {
      Parser parser = new ParserImpl(new StreamReader(file.text()), options);
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        accept(parser.getEvent());
      }
      return tree.documents();
    } catch (MarkedYAMLException e) {
      throw pasted(e.getProblemMark())
          .orElseGet(
              () -> fault(lineOf(e.getProblemMark()), "this is not valid YAML: " + explain(e)));
    } catch (ReaderException e) {
      throw fault(
          TextFile.lineAt(file.text(), file.text().indexOf(e.getCodePoint())),
          "YAML does not allow the character U+%04X; remove it".formatted(e.getCodePoint()));
    } catch (YAMLException | NumberFormatException e) {
      throw new BadFileException(file.name(), "this is not valid YAML: " + e.getMessage());
    }
  }

  /** The parser's time grows with the square of a line's length. */
  private void refuseLongLines() {
    int length = 0;
    for (int at = 0; at < file.text().length(); at++) {
      length = file.text().charAt(at) == '\n' ? 0 : length + 1;
      if (length > LONGEST_LINE) {
        throw fault(TextFile.lineAt(file.text(), at), "this line is longer than 2 MiB; break it");
      }
    }
  }

  private void accept(Event event) {
    int line = lineOf(event.getStartMark());
    if (event instanceof ScalarEvent scalar) {
      scalar(scalar, line);
    } else if (event instanceof AliasEvent alias) {
      alias(alias.getAnchor(), line);
    } else if (event instanceof CollectionStartEvent start) {
      tree.begin(
          start.is(Event.ID.MappingStart) ? Json.object() : Json.MAPPER.createArrayNode(), line);
      anchors.remove(start.getAnchor());
      openAnchors.push(Objects.requireNonNullElse(start.getAnchor(), ""));
    } else if (event.is(Event.ID.MappingEnd) || event.is(Event.ID.SequenceEnd)) {
      anchors.put(openAnchors.pop(), tree.end());
    } else if (event instanceof DocumentStartEvent) {
      anchors.clear();
      sizeBeforeDocument = tree.size();
      fromAliases = 0;
    }
  }

  private void scalar(ScalarEvent event, int line) {
    JsonNode meaning = meaningOf(event, line);
    Value value;
    if (tree.expectsKey()) {
      key(meaning, event.isPlain() && event.getValue().equals("<<"), line);
      value = new Value(meaning, 1, event.getValue().length(), 0);
    } else {
      value = tree.scalar(meaning, line);
    }
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), value);
    }
  }

  private void key(JsonNode key, boolean merging, int line) {
    if (key.isNull()) {
      throw fault(line, "a key is empty or null; quote it");
    }
    tree.key(key.asString(), merging, line);
  }

  private JsonNode meaningOf(ScalarEvent event, int line) {
    String tag = event.getTag();
    if (tag == null ? !event.isPlain() : tag.equals(Tag.STR.getValue())) {
      return Json.MAPPER.stringNode(event.getValue());
    }
    JsonNode meaning = scalars.apply(event.getValue());
    if (tag != null && !fits(new Tag(tag.strip()), YamlScalars.resolve(event.getValue()))) {
      throw fault(line, "the tag " + Words.quote(tag) + " cannot be used here; remove it");
    }
    if (meaning.isDouble() && Double.isNaN(meaning.doubleValue())) {
      throw fault(line, event.getValue() + " is not a number that JSON has; quote it");
    }
    return meaning;
  }

  private static boolean fits(Tag tag, JsonNode value) {
    return (tag.equals(Tag.INT) && value.isIntegralNumber())
        || (tag.equals(Tag.FLOAT) && value.isNumber())
        || (tag.equals(Tag.BOOL) && value.isBoolean())
        || (tag.equals(Tag.NULL) && value.isNull());
  }

  private void alias(String name, int line) {
    Value value = anchors.get(name);
    if (value == null) {
      throw fault(
          line,
          "the alias %s has no finished anchor before it in this document; define one, or quote the text"
              .formatted(Words.quote("*" + name)));
    }
    if (tree.expectsKey() && value.node().isValueNode()) {
      key(value.node(), false, line);
      return;
    }
    tree.add(value, line);
    fromAliases += value.values();
    // kubectl stops at 99 in 100. It counts keys too, so this leaves a margin.
    if (fromAliases > 400 && fromAliases > 0.98 * (tree.size() - sizeBeforeDocument)) {
      throw fault(line, "aliases stand for more than 98% of this document; write some of it out");
    }
  }

  /** Text from a web page or a chat brings things that the parser trips over only lines later. */
  private Optional<BadFileException> pasted(Mark trouble) {
    Matcher debris = DEBRIS.matcher(file.text());
    if (!debris.find()) {
      return Optional.empty();
    }
    int line = TextFile.lineAt(file.text(), debris.start());
    String what =
        debris.group().endsWith("`")
            ? "this is a Markdown code fence; remove it"
            : "this line has a no-break or wide space; replace it with an ordinary one";
    return line <= lineOf(trouble) ? Optional.of(fault(line, what)) : Optional.empty();
  }

  private static String explain(MarkedYAMLException e) {
    if (e.getProblem().contains("(TAB)")) {
      return "a tab cannot stand here; use spaces";
    }
    String problem = Words.head(e.getProblem(), 200);
    return e.getContext() == null || e.getContextMark() == null
        ? problem
        : "%s, %s from line %d".formatted(problem, e.getContext(), lineOf(e.getContextMark()));
  }

  private static int lineOf(Mark mark) {
    return mark.getLine() + 1;
  }

  private BadFileException fault(int line, String fault) {
    return new BadFileException(file.name(), line, fault);
  }
}
