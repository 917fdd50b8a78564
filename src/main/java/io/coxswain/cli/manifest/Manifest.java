package io.coxswain.cli.manifest;

import io.coxswain.text.Json;
import io.coxswain.text.Words;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One Kubernetes object as a user wrote it.
 *
 * @param line where it starts
 * @param body must not be changed: YAML's aliases share its parts
 */
public record Manifest(String file, int line, JsonNode body, FieldLineNumbers lines) {
  public String apiVersion() {
    return Json.text(body, "apiVersion");
  }

  public String kind() {
    return Json.text(body, "kind");
  }

  public String name() {
    return Json.text(body.path("metadata"), "name");
  }

  /** Empty if it names none. */
  public String namespace() {
    return Json.text(body.path("metadata"), "namespace");
  }

  public String namespaceOr(String fallback) {
    return namespace().isEmpty() ? fallback : namespace();
  }

  /**
   * A copy of the body as {@code kubectl apply} sends it: without the version that an exported
   * object has, and without fields that are null.
   */
  public ObjectNode asNewObject() {
    ObjectNode copy = (ObjectNode) body.deepCopy();
    if (copy.get("metadata") instanceof ObjectNode metadata) {
      metadata.remove("resourceVersion");
    }
    dropNullFields(copy);
    return copy;
  }

  private static void dropNullFields(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.removeNulls();
    }
    value.forEach(Manifest::dropNullFields);
  }

  /** The line of a {@link FieldPath}, or of the nearest field around it that was written. */
  public int lineOf(String field) {
    return lines.find(body, field.startsWith("[") ? field : "." + field, line);
  }

  public BadFileException refusal(String fault) {
    return new BadFileException(file, line, this + ": " + fault);
  }

  @Override
  public String toString() {
    return Words.head(kind() + " " + name(), 320);
  }
}
