package io.coxswain.cli.manifest;

import io.coxswain.text.MessageText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * Refuses a file as soon as its parser events exceed a limit on size, nesting or aliases. An alias
 * counts as everything that it expands to. An instance checks one file, on one thread.
 */
final class YamlLimits {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_VALUES = 200_000;

  /** The size of a node with its aliases expanded. Keys count as characters but not as values. */
  private record Size(int values, int characters, int depth) {}

  /** A mapping or a list that has not ended yet. */
  private static final class Open {
    final CollectionStartEvent start;
    final Size before;
    int depth = 1;
    boolean expectsKey;

    Open(CollectionStartEvent start, Size before) {
      this.start = start;
      this.before = before;
      this.expectsKey = start instanceof MappingStartEvent;
    }
  }

  private final String file;
  private final Deque<Open> open = new ArrayDeque<>();
  private Map<String, Size> anchors = new HashMap<>();
  private int line;
  private int values;
  private int characters;
  private int valuesBeforeDocument;
  private int valuesFromAliases;

  YamlLimits(String file) {
    this.file = file;
  }

  void check(Event event) {
    line = Document.lineOf(event.getStartMark());
    if (event instanceof DocumentStartEvent) {
      anchors = new HashMap<>();
      valuesBeforeDocument = values;
      valuesFromAliases = 0;
    } else if (event instanceof ScalarEvent scalar) {
      // The tree would not show this tag, so the ! of "run: ! grep x" would be lost silently.
      if ("!".equals(scalar.getTag())) {
        throw error(YamlToJson.badTag("!"));
      }
      Size size = new Size(1, scalar.getValue().length(), 0);
      add(size);
      finish(size, scalar.getAnchor());
    } else if (event instanceof AliasEvent alias) {
      expand(alias.getAnchor());
    } else if (event instanceof CollectionStartEvent start) {
      Size before = new Size(values, characters, 0);
      add(new Size(1, 0, 1));
      anchors.remove(start.getAnchor());
      open.push(new Open(start, before));
    } else if (event instanceof CollectionEndEvent) {
      Open ended = open.pop();
      finish(
          new Size(
              values - ended.before.values(), characters - ended.before.characters(), ended.depth),
          ended.start.getAnchor());
    }
  }

  private void expand(String alias) {
    Size size = anchors.get(alias);
    if (size == null) {
      throw error(
          "the alias %s has no finished anchor before it in this document; define one, or quote the text"
              .formatted(MessageText.quote("*" + alias)));
    }
    valuesFromAliases += add(size);
    finish(size, null);
    // kubectl's limit is 99%, but it counts keys too, so 98% leaves a margin.
    if (valuesFromAliases > 400 && valuesFromAliases > 0.98 * (values - valuesBeforeDocument)) {
      throw error("aliases stand for more than 98% of this document; write some of it out");
    }
  }

  /** Adds a node to the file's totals, and returns how many values it counted as. */
  private int add(Size size) {
    boolean isKey = size.depth() == 0 && !open.isEmpty() && open.element().expectsKey;
    int added = isKey ? 0 : size.values();
    values += added;
    characters += size.characters();
    if (open.size() + size.depth() > MAX_DEPTH) {
      throw error("nested deeper than " + MAX_DEPTH + " levels");
    }
    if (values > MAX_VALUES || characters > TextFile.MAX_BYTES) {
      throw error(
          "more than 200,000 values or 8 MiB of text, with any aliases written out; split the"
              + " file");
    }
    return added;
  }

  private void finish(Size size, @Nullable String anchor) {
    if (anchor != null) {
      anchors.put(anchor, size);
    }
    Open parent = open.peek();
    if (parent != null) {
      parent.depth = Math.max(parent.depth, size.depth() + 1);
      parent.expectsKey = parent.start instanceof MappingStartEvent && !parent.expectsKey;
    }
  }

  private BadFileException error(String message) {
    return new BadFileException(file, line, message);
  }
}
