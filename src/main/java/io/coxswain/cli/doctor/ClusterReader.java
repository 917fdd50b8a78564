package io.coxswain.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Reads the cluster for the checks. Its methods block, so they must not run on an event loop, and
 * they throw {@link UnreadableException} if the server refuses or does not answer.
 */
final class ClusterReader {
  private static final int PAGE_SIZE = 250;
  private static final String ASK_AN_ADMINISTRATOR =
      "Run doctor with a kubeconfig that may do this.";

  private final ApiClient api;
  private final Map<String, ApiResponse> responses = new HashMap<>();

  ClusterReader(ApiClient api) {
    this.api = api;
  }

  /** Returns a missing node if there is nothing at the path. Each path is requested only once. */
  JsonNode get(String path, String what) {
    ApiResponse response =
        responses.computeIfAbsent(path, unused -> await(api.send(ApiRequest.get(path))));
    if (!response.ok() && !response.notFound()) {
      throw new UnreadableException(
          "Cannot read %s: %s".formatted(what, response.message()),
          response.code() == 403
              ? ASK_AN_ADMINISTRATOR
              : "Check the address and the credentials with kubectl auth whoami, and try again.");
    }
    return response.ok() ? response.json() : Json.MAPPER.missingNode();
  }

  JsonNode get(ResourceKind kind, String namespace, String name) {
    return get(ApiPaths.object(kind, namespace, name), "the " + kind.name() + " " + name);
  }

  /** Returns the text at a path, or empty if it cannot be read. */
  Optional<String> text(String path) {
    ApiResponse response =
        await(api.send(ApiRequest.get(path).accepting("*/*").withTimeout(Duration.ofSeconds(5))));
    return response.ok() ? Optional.of(response.body().toString(UTF_8)) : Optional.empty();
  }

  /** Lists a kind. An empty namespace means all of them, and an empty selector every object. */
  List<JsonNode> list(ResourceKind kind, String namespace, String selector) {
    List<JsonNode> items = new ArrayList<>();
    String next = "";
    do {
      String path =
          "%s?limit=%d&labelSelector=%s&continue=%s"
              .formatted(
                  ApiPaths.collection(kind, namespace),
                  PAGE_SIZE,
                  ApiPaths.encode(selector),
                  ApiPaths.encode(next));
      JsonNode page = get(path, kind.resource());
      page.path("items").forEach(items::add);
      next = Json.text(page.path("metadata"), "continue");
    } while (!next.isEmpty());
    return items;
  }

  List<String> namespaces(String selector) {
    return list(ApiPaths.NAMESPACE, "", selector).stream().map(ApiPaths::nameOf).toList();
  }

  /** Returns the discovery document of a kind's API group, which anybody may read. */
  JsonNode discovery(ResourceKind kind) {
    return get(ApiPaths.group(kind), "the resources of " + kind.apiVersion());
  }

  boolean serves(ResourceKind kind) {
    return discovery(kind)
        .path("resources")
        .valueStream()
        .anyMatch(each -> Json.text(each, "name").equals(kind.plural()));
  }

  /** Returns those of the permissions that the caller lacks. */
  List<RequiredPermission> missing(List<RequiredPermission> wanted) {
    return reviewed(RequiredPermission.missing(api, wanted), "your own rights");
  }

  List<RequiredPermission> missing(List<RequiredPermission> wanted, ServiceAccount account) {
    return reviewed(
        RequiredPermission.missing(api, wanted, account.namespace(), account.name()),
        "the rights of " + account);
  }

  private static List<RequiredPermission> reviewed(
      Future<List<RequiredPermission>> review, String what) {
    await(review.otherwiseEmpty());
    if (review.failed()) {
      throw new UnreadableException(
          "Cannot review %s: %s".formatted(what, review.cause().getMessage()),
          ASK_AN_ADMINISTRATOR);
    }
    return review.result();
  }

  private static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
