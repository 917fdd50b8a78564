package io.coxswain.cli.manifest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Where each field and list item of one file's documents was written. */
public final class FieldLineNumbers {
  private final Map<Slot, Integer> lines = new HashMap<>();

  /** Two equal objects may stand on different lines, so a slot goes by its parent's identity. */
  private record Slot(JsonNode parent, Object key) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot slot && parent == slot.parent && key.equals(slot.key);
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(parent) + key.hashCode();
    }
  }

  FieldLineNumbers() {}

  /** The key is a field's name or an item's index, and the parent must hold it. */
  public int of(JsonNode parent, Object key) {
    return Objects.requireNonNull(lines.get(new Slot(parent, key)));
  }

  void put(JsonNode parent, Object key, int line) {
    lines.put(new Slot(parent, key), line);
  }

  /** The line of a field, or of the nearest one around it that was written. */
  int find(JsonNode node, String field, int fallback) {
    if (node.isArray()) {
      for (int index = 0; index < node.size(); index++) {
        String step = FieldPath.item("", index);
        if (field.startsWith(step)) {
          return find(node.get(index), field.substring(step.length()), of(node, index));
        }
      }
    }
    // The operator spells a role its own way, whatever the file has.
    for (boolean anyCase : List.of(false, true)) {
      for (String name : node.propertyNames()) {
        String step = FieldPath.step(name);
        if (field.regionMatches(anyCase, 0, step, 0, step.length())
            && (field.length() == step.length()
                || ".[".indexOf(field.charAt(step.length())) >= 0)) {
          return find(node.get(name), field.substring(step.length()), of(node, name));
        }
      }
    }
    return fallback;
  }
}
