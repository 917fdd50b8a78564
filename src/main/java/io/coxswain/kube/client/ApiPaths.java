package io.coxswain.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.net.URLEncoder;
import tools.jackson.databind.JsonNode;

/**
 * Builds the URL paths of API resources, and reads the metadata that identifies an object. An empty
 * namespace means all namespaces, or a cluster-scoped kind.
 */
public final class ApiPaths {
  public static final ResourceKind POD = new ResourceKind("", "v1", "Pod", "pods");
  public static final ResourceKind EVENT = new ResourceKind("", "v1", "Event", "events");
  public static final ResourceKind NODE = new ResourceKind("", "v1", "Node", "nodes");
  public static final ResourceKind NAMESPACE =
      new ResourceKind("", "v1", "Namespace", "namespaces");
  public static final ResourceKind PRIORITY_CLASS =
      new ResourceKind("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses");

  private ApiPaths() {}

  public static String group(ResourceKind kind) {
    return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion();
  }

  public static String collection(ResourceKind kind, String namespace) {
    return group(kind)
        + (namespace.isEmpty() ? "/" : "/namespaces/" + namespace + "/")
        + kind.plural();
  }

  public static String object(ResourceKind kind, String namespace, String name) {
    return collection(kind, namespace) + "/" + name;
  }

  /** Escapes the value of a query parameter. */
  public static String encode(String value) {
    return URLEncoder.encode(value, UTF_8);
  }

  /**
   * Returns an object's resourceVersion, or 0 if it has none. The versions of one kind can be
   * compared as numbers.
   */
  public static long versionOf(JsonNode object) {
    return object.path("metadata").path("resourceVersion").asLong(0);
  }

  public static String uidOf(JsonNode object) {
    return Json.text(object.path("metadata"), "uid");
  }

  public static String nameOf(JsonNode object) {
    return Json.text(object.path("metadata"), "name");
  }
}
