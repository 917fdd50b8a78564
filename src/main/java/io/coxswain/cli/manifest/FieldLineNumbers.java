package io.coxswain.cli.manifest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Records the line on which each field and list item of a file was written. One thread fills it
 * while the file is read, and it does not change afterwards.
 */
public final class FieldLineNumbers {
  private final Map<Member, Integer> lines = new HashMap<>();

  /**
   * A field or an item of one parent. Parents are compared by identity, because two equal objects
   * can be on different lines.
   */
  private record Member(JsonNode parent, Object key) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Member member && parent == member.parent && key.equals(member.key);
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(parent) + key.hashCode();
    }
  }

  FieldLineNumbers() {}

  /**
   * Returns the line of a field, given its name, or of a list item, given its index. It must exist.
   */
  public int of(JsonNode parent, Object key) {
    return Objects.requireNonNull(lines.get(new Member(parent, key)));
  }

  void put(JsonNode parent, Object key, int line) {
    lines.put(new Member(parent, key), line);
  }

  /**
   * Returns the line of a field path. If the file lacks that field, returns the line of the closest
   * enclosing field.
   */
  int find(JsonNode node, String field, int fallback) {
    if (node.isArray()) {
      for (int index = 0; index < node.size(); index++) {
        String step = FieldPath.item("", index);
        if (field.startsWith(step)) {
          return find(node.get(index), field.substring(step.length()), of(node, index));
        }
      }
    }
    // The operator's messages use a role's canonical name, whose letter case can differ from the
    // file's.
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
