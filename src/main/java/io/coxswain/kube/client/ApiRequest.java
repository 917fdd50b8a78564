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
 * A request to the API server.
 *
 * @param path with its query
 * @param body rendered as the request is sent, so that a long queue holds little memory
 */
public record ApiRequest(
    HttpMethod method,
    String path,
    String accept,
    @Nullable Supplier<? extends JsonNode> body,
    Duration timeout) {
  private static final String JSON = "application/json";

  private static final String METADATA = convertedTo("PartialObjectMetadata");
  private static final String METADATA_LIST = convertedTo("PartialObjectMetadataList");

  /** An admission webhook may take 30 s. */
  private static final Duration TIMEOUT = Duration.ofSeconds(35);

  public static ApiRequest get(String path) {
    return new ApiRequest(HttpMethod.GET, path, JSON, null, TIMEOUT);
  }

  public static ApiRequest post(String path, Supplier<? extends JsonNode> body) {
    return new ApiRequest(HttpMethod.POST, path, JSON, body, TIMEOUT);
  }

  public static ApiRequest put(String path, Supplier<? extends JsonNode> body) {
    return new ApiRequest(HttpMethod.PUT, path, JSON, body, TIMEOUT);
  }

  /** The body is a JSON Patch. */
  public static ApiRequest patch(String path, JsonNode operations) {
    return new ApiRequest(HttpMethod.PATCH, path, JSON, () -> operations, TIMEOUT);
  }

  /** Deletes an object only if it has this UID, with whatever other options are added. */
  public static ApiRequest delete(String path, String uid, Consumer<ObjectNode> options) {
    ObjectNode body = Json.object().put("propagationPolicy", "Background");
    body.putObject("preconditions").put("uid", uid);
    options.accept(body);
    return new ApiRequest(HttpMethod.DELETE, path, JSON, () -> body, TIMEOUT);
  }

  /** Asks for only the metadata in reply, which spares both sides the rest. */
  public ApiRequest metadataOnly() {
    return accepting(METADATA);
  }

  public ApiRequest metadataListOnly() {
    return accepting(METADATA_LIST);
  }

  public ApiRequest accepting(String types) {
    return new ApiRequest(method, path, types, body, timeout);
  }

  public ApiRequest within(Duration limit) {
    return new ApiRequest(method, path, accept, body, limit);
  }

  String contentType() {
    return method.equals(HttpMethod.PATCH) ? "application/json-patch+json" : JSON;
  }

  boolean expectsAnObject() {
    return accept.contains(JSON);
  }

  private static String convertedTo(String kind) {
    return JSON + ";as=" + kind + ";g=meta.k8s.io;v=v1," + JSON;
  }
}
