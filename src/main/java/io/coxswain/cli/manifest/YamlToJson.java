package io.coxswain.cli.manifest;

import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts the YAML library's tree to JSON and records the line of each field. It expands aliases
 * and recurses, so the file must have passed {@link YamlLimits}. An instance converts one file, on
 * one thread.
 */
final class YamlToJson {
  private static final Tag UNQUOTED = new Tag("unquoted");

  /** Makes the library leave the types of unquoted scalars, and merge keys, to this class. */
  static final Resolver RESOLVER =
      new Resolver() {
        @Override
        public Tag resolve(NodeId kind, String value, boolean unquoted) {
          return kind == NodeId.scalar && unquoted
              ? UNQUOTED
              : super.resolve(kind, value, unquoted);
        }
      };

  private final String file;
  private final Function<String, JsonNode> unquotedValue;
  private final FieldLineNumbers lines = new FieldLineNumbers();

  YamlToJson(String file, Function<String, JsonNode> unquotedValue) {
    this.file = file;
    this.unquotedValue = unquotedValue;
  }

  /** Returns nothing for an empty document. */
  Optional<Document> document(Node root) {
    JsonNode json = convert(root);
    return json.isNull() ? Optional.empty() : Optional.of(new Document(json, lineOf(root), lines));
  }

  static String badTag(String tag) {
    return "the tag " + MessageText.quote(tag) + " cannot be used here; remove it";
  }

  private JsonNode convert(Node node) {
    if (node instanceof MappingNode mapping) {
      return object(mapping);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode array = Json.MAPPER.createArrayNode();
      for (Node item : sequence.getValue()) {
        lines.put(array, array.size(), lineOf(item));
        array.add(convert(item));
      }
      return array;
    }
    return scalar((ScalarNode) node);
  }

  private ObjectNode object(MappingNode mapping) {
    ObjectNode object = Json.object();
    Set<String> overridable = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw error(
            entry.getKeyNode(),
            "a key is not text; fill in a template first, or quote what starts with {{");
      }
      JsonNode keyValue = scalar(key);
      if (keyValue.isNull()) {
        throw error(key, "a key is empty or null; quote it");
      }
      String name = keyValue.asString();
      if (key.isPlain() && name.equals("<<")) {
        overridable.addAll(merge(object, key, convert(entry.getValueNode())));
      } else if (object.has(name) && !overridable.remove(name)) {
        throw error(
            key,
            "%s is given twice, here and on line %d; keep one, or put --- between two objects"
                .formatted(MessageText.quote(name), lines.of(object, name)));
      } else {
        object.set(name, convert(entry.getValueNode()));
        lines.put(object, name, lineOf(key));
      }
    }
    return object;
  }

  /** Copies the fields of a merge key's value into an object, and returns their names. */
  private Set<String> merge(ObjectNode object, Node mergeKey, JsonNode sources) {
    Set<String> merged = new HashSet<>();
    for (JsonNode source : sources.isArray() ? sources : List.of(sources)) {
      if (!source.isObject()) {
        throw error(mergeKey, "<< takes a mapping, or a list of them");
      }
      for (String name : source.propertyNames()) {
        if (!merged.add(name)) {
          continue;
        }
        // By the YAML specification the earlier value wins here, but kubectl takes the later one.
        if (object.has(name) && !object.get(name).equals(source.get(name))) {
          throw error(
              mergeKey,
              "<< brings another value for %s, and tools disagree on which wins; write one <<, as the first key"
                  .formatted(MessageText.quote(name)));
        }
        object.set(name, source.get(name));
        lines.put(object, name, lines.of(source, name));
      }
    }
    return merged;
  }

  private JsonNode scalar(ScalarNode node) {
    Tag tag = node.getTag();
    if (tag.equals(Tag.STR)) {
      return Json.MAPPER.stringNode(node.getValue());
    }
    if (!tag.equals(UNQUOTED) && !fits(tag, YamlScalars.resolve(node.getValue()))) {
      throw error(node, badTag(tag.getValue()));
    }
    JsonNode value = unquotedValue.apply(node.getValue());
    if (value.isDouble() && Double.isNaN(value.doubleValue())) {
      throw error(node, node.getValue() + " is not a number that JSON has; quote it");
    }
    return value;
  }

  private static boolean fits(Tag tag, JsonNode value) {
    return (tag.equals(Tag.INT) && value.isIntegralNumber())
        || (tag.equals(Tag.FLOAT) && value.isNumber())
        || (tag.equals(Tag.BOOL) && value.isBoolean())
        || (tag.equals(Tag.NULL) && value.isNull());
  }

  private static int lineOf(Node node) {
    return Document.lineOf(node.getStartMark());
  }

  private BadFileException error(Node node, String message) {
    return new BadFileException(file, lineOf(node), message);
  }
}
