package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.model.ResourceKind;
import java.time.Duration;

/**
 * What to list and watch.
 *
 * @param namespace empty for all
 * @param selector query parameters that narrow the objects, or nothing
 * @param metadataOnly the server leaves out the rest of each object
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

  public WatchQuery withLabels(String labels) {
    return new WatchQuery(
        kind,
        namespace,
        selector + "&labelSelector=" + ApiPaths.encode(labels),
        fields,
        metadataOnly);
  }

  public WatchQuery withFields(String values) {
    return new WatchQuery(
        kind,
        namespace,
        selector + "&fieldSelector=" + ApiPaths.encode(values),
        fields,
        metadataOnly);
  }

  public WatchQuery ofMetadata() {
    return new WatchQuery(kind, namespace, selector, fields, true);
  }

  ApiRequest page(int size, String token) {
    ApiRequest page =
        request("limit=" + size + (token.isEmpty() ? "" : "&continue=" + ApiPaths.encode(token)));
    return metadataOnly ? page.metadataListOnly() : page;
  }

  /** The smallest list that tells how far the server has got. */
  ApiRequest latestVersion() {
    return ApiRequest.get(ApiPaths.collection(kind, namespace) + "?timeoutSeconds=10&limit=1")
        .metadataListOnly()
        .within(Duration.ofSeconds(10));
  }

  ApiRequest watch(long version, Duration length) {
    ApiRequest watch =
        request(
            "watch=true&allowWatchBookmarks=true&resourceVersion="
                + version
                + "&timeoutSeconds="
                + length.toSeconds());
    return metadataOnly ? watch.metadataOnly() : watch;
  }

  private ApiRequest request(String parameters) {
    return ApiRequest.get(ApiPaths.collection(kind, namespace) + "?" + parameters + selector);
  }
}
