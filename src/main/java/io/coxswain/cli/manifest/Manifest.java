package io.coxswain.cli.manifest;

import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One Kubernetes object as a user wrote it, with its position in the file.
 *
 * @param line the line on which it starts
 * @param body the object itself, which callers must not change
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

  /** Returns an empty string if the manifest names no namespace. */
  public String namespace() {
    return Json.text(body.path("metadata"), "namespace");
  }

  public String namespaceOr(String fallback) {
    return namespace().isEmpty() ? fallback : namespace();
  }

  /**
   * Returns a copy of the body as {@code kubectl apply} would send it. That drops null fields, and
   * the resourceVersion that an exported object has.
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

  /**
   * Returns the line of a {@link FieldPath}, or of the closest enclosing field that the file has.
   */
  public int lineOf(String field) {
    return lines.find(body, field.startsWith("[") ? field : "." + field, line);
  }

  public BadFileException error(String message) {
    return new BadFileException(file, line, this + ": " + message);
  }

  @Override
  public String toString() {
    return MessageText.head(kind() + " " + name(), 320);
  }
}
