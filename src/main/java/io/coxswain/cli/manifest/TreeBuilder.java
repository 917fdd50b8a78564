package io.coxswain.cli.manifest;

import io.coxswain.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds a file's documents as a parser reports their parts, and refuses the file as soon as it
 * passes a limit. An alias counts as all that it stands for.
 */
final class TreeBuilder {
  static final int MAX_DEPTH = 100;
  static final int MAX_VALUES = 200_000;

  /** A finished value, with how many values and characters it holds and how deep they go. */
  record Value(JsonNode node, int values, int characters, int depth) {}

  /** An object or a list that has not ended yet. */
  private static final class Open {
    final JsonNode node;
    final int line;
    final int valuesBefore;
    final int charactersBefore;
    int depth = 1;
    @Nullable String key;
    int keyLine;
    boolean merging;
    Set<String> overridable = Set.of();

    Open(JsonNode node, int line, int valuesBefore, int charactersBefore) {
      this.node = node;
      this.line = line;
      this.valuesBefore = valuesBefore;
      this.charactersBefore = charactersBefore;
    }
  }

  private final String file;
  private final FieldLineNumbers lines = new FieldLineNumbers();
  private final List<Document> documents = new ArrayList<>();
  private final Deque<Open> open = new ArrayDeque<>();
  private int values;
  private int characters;

  TreeBuilder(String file) {
    this.file = file;
  }

  /** Those that are not empty. */
  List<Document> documents() {
    return documents;
  }

  /** How many values there have been so far. */
  int size() {
    return values;
  }

  boolean expectsKey() {
    Open parent = open.peek();
    return parent != null && parent.node.isObject() && parent.key == null;
  }

  /** A merging key's value lends its fields to the object. */
  void key(String name, boolean merging, int line) {
    Open parent = open.element();
    if (parent.node.has(name) && !parent.overridable.contains(name)) {
      throw new BadFileException(
          file,
          line,
          "%s is given twice, here and on line %d; keep one, or put --- between two objects"
              .formatted(Words.quote(name), lines.of(parent.node, name)));
    }
    spend(0, name.length(), 0, line);
    parent.key = name;
    parent.keyLine = line;
    parent.merging = merging;
  }

  void begin(JsonNode empty, int line) {
    refuseAsKey(line);
    Open begun = new Open(empty, line, values, characters);
    spend(1, 0, 1, line);
    open.push(begun);
  }

  Value end() {
    Open ended = open.pop();
    return attach(
        new Value(
            ended.node,
            values - ended.valuesBefore,
            characters - ended.charactersBefore,
            ended.depth),
        ended.line);
  }

  Value scalar(JsonNode scalar, int line) {
    return add(new Value(scalar, 1, scalar.asString("").length(), 0), line);
  }

  Value add(Value value, int line) {
    refuseAsKey(line);
    spend(value.values(), value.characters(), value.depth(), line);
    return attach(value, line);
  }

  private Value attach(Value value, int line) {
    Open parent = open.peek();
    if (parent == null) {
      if (!value.node().isNull()) {
        documents.add(new Document(value.node(), line, lines));
      }
      return value;
    }
    parent.depth = Math.max(parent.depth, value.depth() + 1);
    if (parent.node instanceof ArrayNode list) {
      lines.put(list, list.size(), line);
      list.add(value.node());
    } else if (parent.merging) {
      merge(parent, value.node());
    } else {
      String key = Objects.requireNonNull(parent.key);
      set(parent, key, value.node(), parent.keyLine);
      if (parent.overridable.contains(key)) {
        parent.overridable.remove(key);
      }
    }
    parent.key = null;
    return value;
  }

  private void merge(Open parent, JsonNode lent) {
    Set<String> borrowed = new HashSet<>();
    for (JsonNode source : lent.isArray() ? lent : List.of(lent)) {
      if (!source.isObject()) {
        throw new BadFileException(file, parent.keyLine, "<< takes a mapping, or a list of them");
      }
      for (String key : source.propertyNames()) {
        if (!borrowed.add(key)) {
          continue;
        }
        // YAML says that the earlier value wins here, and kubectl takes the later.
        if (parent.node.has(key) && !parent.node.get(key).equals(source.get(key))) {
          throw new BadFileException(
              file,
              parent.keyLine,
              "<< brings another value for %s, and tools disagree on which wins; write one <<, as the first key"
                  .formatted(Words.quote(key)));
        }
        set(parent, key, source.get(key), lines.of(source, key));
      }
    }
    if (parent.overridable.isEmpty()) {
      parent.overridable = borrowed;
    } else {
      parent.overridable.addAll(borrowed);
    }
  }

  private void set(Open parent, String key, JsonNode value, int line) {
    ((ObjectNode) parent.node).set(key, value);
    lines.put(parent.node, key, line);
  }

  private void refuseAsKey(int line) {
    if (expectsKey()) {
      throw new BadFileException(
          file, line, "a key is not text; fill in a template first, or quote what starts with {{");
    }
  }

  private void spend(int moreValues, int moreCharacters, int depth, int line) {
    values += moreValues;
    characters += moreCharacters;
    if (open.size() + depth > MAX_DEPTH) {
      throw new BadFileException(file, line, "nested deeper than " + MAX_DEPTH + " levels");
    }
    if (values > MAX_VALUES || characters > TextFile.MAX_BYTES) {
      throw new BadFileException(
          file,
          line,
          "more than 200,000 values or 8 MiB of text, with any aliases written out; split the"
              + " file");
    }
  }
}
