package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.model.ResourceKind;
import java.time.Duration;

/**
 * Selects the objects and fields to list and watch, and builds the requests for them.
 *
 * @param namespace empty for all namespaces
 * @param selector label and field selectors as query parameters, each starting with an ampersand
 * @param metadataOnly whether the server should send only the metadata of each object
 */
public record WatchQuery(
    ResourceKind kind,
    String namespace,
    String selector,
    FieldFilter fields,
    boolean metadataOnly) {
  public static WatchQuery of(ResourceKind kind, String namespace, FieldFilter fields) {
    return new WatchQuery(kind, namespace, "", fields, false);
  }

  public WatchQuery withLabels(String labelSelector) {
    return new WatchQuery(
        kind,
        namespace,
        selector + "&labelSelector=" + ApiPaths.encode(labelSelector),
        fields,
        metadataOnly);
  }

  public WatchQuery withFields(String fieldSelector) {
    return new WatchQuery(
        kind,
        namespace,
        selector + "&fieldSelector=" + ApiPaths.encode(fieldSelector),
        fields,
        metadataOnly);
  }

  public WatchQuery ofMetadata() {
    return new WatchQuery(kind, namespace, selector, fields, true);
  }

  ApiRequest page(int size, String continueToken) {
    ApiRequest page =
        request(
            "limit="
                + size
                + (continueToken.isEmpty() ? "" : "&continue=" + ApiPaths.encode(continueToken)));
    return metadataOnly ? page.metadataListOnly() : page;
  }

  /** Returns the cheapest request that reveals the server's current version: a list of one item. */
  ApiRequest latestVersion() {
    return ApiRequest.get(ApiPaths.collection(kind, namespace) + "?timeoutSeconds=10&limit=1")
        .metadataListOnly()
        .withTimeout(Duration.ofSeconds(10));
  }

  ApiRequest watch(long version, Duration timeout) {
    ApiRequest watch =
        request(
            "watch=true&allowWatchBookmarks=true&resourceVersion="
                + version
                + "&timeoutSeconds="
                + timeout.toSeconds());
    return metadataOnly ? watch.metadataOnly() : watch;
  }

  private ApiRequest request(String parameters) {
    return ApiRequest.get(ApiPaths.collection(kind, namespace) + "?" + parameters + selector);
  }
}
