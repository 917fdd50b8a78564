package io.coxswain.kube.client;

import io.coxswain.text.Json;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes one request to the API server.
 *
 * @param path includes the query string
 * @param body is built only when the request is sent, so that a long queue takes little memory
 * @param timeout how long the server may stay silent before the request is given up
 */
public record ApiRequest(
    HttpMethod method,
    String path,
    String accept,
    @Nullable Supplier<? extends JsonNode> body,
    Duration timeout) {
  private static final String JSON = "application/json";

  private static final String METADATA = acceptAs("PartialObjectMetadata");
  private static final String METADATA_LIST = acceptAs("PartialObjectMetadataList");

  /** Leaves room for an admission webhook, which may take 30 s. */
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(35);

  public static ApiRequest get(String path) {
    return new ApiRequest(HttpMethod.GET, path, JSON, null, DEFAULT_TIMEOUT);
  }

  public static ApiRequest post(String path, Supplier<? extends JsonNode> body) {
    return new ApiRequest(HttpMethod.POST, path, JSON, body, DEFAULT_TIMEOUT);
  }

  public static ApiRequest put(String path, Supplier<? extends JsonNode> body) {
    return new ApiRequest(HttpMethod.PUT, path, JSON, body, DEFAULT_TIMEOUT);
  }

  /** Applies a JSON Patch (RFC 6902). */
  public static ApiRequest patch(String path, JsonNode operations) {
    return new ApiRequest(HttpMethod.PATCH, path, JSON, () -> operations, DEFAULT_TIMEOUT);
  }

  /** Applies a JSON Merge Patch (RFC 7386). */
  public static ApiRequest mergePatch(String path, ObjectNode fields) {
    return patch(path, fields);
  }

  /**
   * Deletes an object only if it still has this UID, so that a newer object of the same name is
   * safe.
   *
   * @param options may add more fields to the DeleteOptions
   */
  public static ApiRequest delete(String path, String uid, Consumer<ObjectNode> options) {
    ObjectNode body = Json.object().put("propagationPolicy", "Background");
    body.putObject("preconditions").put("uid", uid);
    options.accept(body);
    return new ApiRequest(HttpMethod.DELETE, path, JSON, () -> body, DEFAULT_TIMEOUT);
  }

  /** Asks for only the object's metadata, which saves both sides from encoding the rest. */
  public ApiRequest metadataOnly() {
    return accepting(METADATA);
  }

  /** Asks for only the metadata of each object in a list. */
  public ApiRequest metadataListOnly() {
    return accepting(METADATA_LIST);
  }

  public ApiRequest accepting(String mediaTypes) {
    return new ApiRequest(method, path, mediaTypes, body, timeout);
  }

  public ApiRequest withTimeout(Duration limit) {
    return new ApiRequest(method, path, accept, body, limit);
  }

  String contentType(JsonNode content) {
    if (!method.equals(HttpMethod.PATCH)) {
      return JSON;
    }
    return content.isObject() ? "application/merge-patch+json" : "application/json-patch+json";
  }

  boolean expectsJson() {
    return accept.contains(JSON);
  }

  /** Returns an Accept header that asks for a conversion, and takes the whole object otherwise. */
  private static String acceptAs(String kind) {
    return JSON + ";as=" + kind + ";g=meta.k8s.io;v=v1," + JSON;
  }
}
