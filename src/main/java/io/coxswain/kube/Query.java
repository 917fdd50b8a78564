package io.coxswain.kube;

import io.coxswain.job.ChildKind;
import io.coxswain.job.Kind;
import java.time.Duration;

/**
 * What to list and watch.
 *
 * @param namespace empty for all
 * @param selector query parameters that narrow the objects, or nothing
 * @param metadataOnly the server leaves out the rest of each object
 */
public record Query(
    Kind kind, String namespace, String selector, Fields fields, boolean metadataOnly) {
  public static Query of(Kind kind, String namespace, Fields fields) {
    return new Query(kind, namespace, "", fields, false);
  }

  public Query withLabels(String labels) {
    return new Query(
        kind,
        namespace,
        selector + "&labelSelector=" + Resources.encode(labels),
        fields,
        metadataOnly);
  }

  public Query withFields(String values) {
    return new Query(
        kind,
        namespace,
        selector + "&fieldSelector=" + Resources.encode(values),
        fields,
        metadataOnly);
  }

  public Query ofMetadata() {
    return new Query(kind, namespace, selector, fields, true);
  }

  Request page(int size, String token) {
    Request page =
        request("limit=" + size + (token.isEmpty() ? "" : "&continue=" + Resources.encode(token)));
    return metadataOnly ? page.metadataListOnly() : page;
  }

  /** The smallest list that tells how far the server has got. */
  Request latestVersion() {
    return Request.get(Resources.collection(kind, namespace) + "?timeoutSeconds=10&limit=1")
        .metadataListOnly()
        .within(Duration.ofSeconds(10));
  }

  Request watch(long version, Duration length) {
    Request watch =
        request(
            "watch=true&allowWatchBookmarks=true&resourceVersion="
                + version
                + "&timeoutSeconds="
                + length.toSeconds());
    return metadataOnly ? watch.metadataOnly() : watch;
  }

  private Request request(String parameters) {
    Request request =
        Request.get(Resources.collection(kind, namespace) + "?" + parameters + selector);
    return kind.equals(ChildKind.POD.kind()) ? request.preferringProtobuf() : request;
  }
}
