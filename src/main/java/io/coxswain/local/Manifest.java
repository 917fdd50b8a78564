package io.coxswain.local;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One Kubernetes object as a user wrote it.
 *
 * @param source the file, for messages
 * @param body plain JSON values
 */
public record Manifest(String source, String apiVersion, String kind, Map<?, ?> body) {
  public String namespace() {
    return metadata("namespace").orElse("default");
  }

  /** The body, less the version that an object exported from a cluster carries. */
  Map<?, ?> asNewObject() {
    Map<Object, Object> copy = new LinkedHashMap<>(body);
    if (body.get("metadata") instanceof Map<?, ?> metadata) {
      Map<Object, Object> fresh = new LinkedHashMap<>(metadata);
      fresh.remove("resourceVersion");
      copy.put("metadata", fresh);
    }
    return copy;
  }

  public LocalModeException problem(String what) {
    String name = metadata("name").map(" "::concat).orElse("");
    return new LocalModeException("%s: %s%s: %s".formatted(source, kind, name, what));
  }

  private Optional<String> metadata(String field) {
    return body.get("metadata") instanceof Map<?, ?> metadata
            && metadata.get(field) instanceof String value
            && !value.isEmpty()
        ? Optional.of(value)
        : Optional.empty();
  }
}
