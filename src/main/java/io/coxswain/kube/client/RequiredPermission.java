package io.coxswain.kube.client;

import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Names an RBAC permission that the operator needs, and checks it with a SelfSubjectAccessReview.
 *
 * @param subresource empty for the object itself
 * @param namespace empty for all namespaces
 */
public record RequiredPermission(
    String verb, ResourceKind kind, String subresource, String namespace) {
  public static List<RequiredPermission> to(ResourceKind kind, String namespace, String... verbs) {
    return Arrays.stream(verbs)
        .map(verb -> new RequiredPermission(verb, kind, "", namespace))
        .toList();
  }

  /** Asks the API server which of these permissions we lack. Fails if any review fails. */
  public static Future<List<RequiredPermission>> missing(
      ApiClient api, List<RequiredPermission> wanted) {
    return refused(api, wanted, "SelfSubjectAccessReview", Json.object());
  }

  /**
   * Asks the same about a service account, which takes the right to create SubjectAccessReviews.
   */
  public static Future<List<RequiredPermission>> missing(
      ApiClient api, List<RequiredPermission> wanted, String accountNamespace, String account) {
    ObjectNode subject =
        Json.object().put("user", "system:serviceaccount:" + accountNamespace + ":" + account);
    subject
        .putArray("groups")
        .add("system:authenticated")
        .add("system:serviceaccounts")
        .add("system:serviceaccounts:" + accountNamespace);
    return refused(api, wanted, "SubjectAccessReview", subject);
  }

  private static Future<List<RequiredPermission>> refused(
      ApiClient api, List<RequiredPermission> wanted, String reviewKind, ObjectNode subject) {
    List<Future<ApiResponse>> responses =
        wanted.stream().map(each -> api.send(each.review(reviewKind, subject))).toList();
    return Future.all(responses)
        .map(
            unused ->
                IntStream.range(0, wanted.size())
                    .filter(index -> !allows(responses.get(index).result()))
                    .mapToObj(wanted::get)
                    .toList());
  }

  @Override
  public String toString() {
    return verb + " " + kind.resource() + (subresource.isEmpty() ? "" : "/" + subresource);
  }

  private ApiRequest review(String reviewKind, ObjectNode subject) {
    ObjectNode review =
        Json.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", reviewKind);
    review
        .putObject("spec")
        .setAll(subject.deepCopy())
        .putObject("resourceAttributes")
        .put("verb", verb)
        .put("group", kind.group())
        .put("resource", kind.plural())
        .put("subresource", subresource)
        .put("namespace", namespace);
    String resource = reviewKind.toLowerCase(Locale.ROOT) + "s";
    return ApiRequest.post("/apis/authorization.k8s.io/v1/" + resource, () -> review);
  }

  private static boolean allows(ApiResponse response) {
    if (!response.ok()) {
      throw new IllegalStateException(response.message());
    }
    return response.json().path("status").path("allowed").asBoolean(false);
  }
}
