package io.coxswain.cli.doctor;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Looks for admission webhooks on the jobs whose Service has no ready endpoint. Kubeflow's is left
 * like that when its operator is stopped, and then refuses every create and edit of a job.
 */
record WebhookCheck(ClusterReader cluster, Installation installation) {
  private static final String KUBEFLOW = "validator.training-operator.kubeflow.org";
  private static final ResourceKind ENDPOINT_SLICE =
      new ResourceKind("discovery.k8s.io", "v1", "EndpointSlice", "endpointslices");
  private static final List<ResourceKind> CONFIGURATIONS =
      Stream.of("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")
          .map(
              name ->
                  new ResourceKind(
                      "admissionregistration.k8s.io",
                      "v1",
                      name,
                      name.toLowerCase(Locale.ROOT) + "s"))
          .toList();

  void run(Consumer<Finding> findings) {
    List<Finding> found =
        CONFIGURATIONS.stream()
            .flatMap(
                kind ->
                    cluster.list(kind, "", "").stream()
                        .flatMap(configuration -> check(kind, configuration).stream()))
            .toList();
    found.forEach(findings);
    if (found.isEmpty()) {
      findings.accept(Finding.ok("No webhook on the jobs has lost its Service."));
    }
  }

  private Optional<Finding> check(ResourceKind kind, JsonNode configuration) {
    String name = ApiPaths.nameOf(configuration);
    List<JsonNode> down =
        configuration
            .path("webhooks")
            .valueStream()
            .filter(this::coversJobs)
            .filter(this::isDown)
            .toList();
    String delete = "kubectl delete " + kind.singular() + " " + name;
    if (down.isEmpty()) {
      return name.equals(KUBEFLOW)
          ? Optional.of(
              Finding.note(
                  "Kubeflow's webhook still validates jobs. Once its operator is stopped: "
                      + delete))
          : Optional.empty();
    }
    JsonNode service = down.get(0).at("/clientConfig/service");
    String text =
        "The %s %s calls the Service %s/%s, which has no ready endpoint."
            .formatted(
                kind.name(), name, Json.text(service, "namespace"), Json.text(service, "name"));
    String remedy = "Start what should answer there. If that was removed for good: " + delete;
    return Optional.of(
        down.stream().allMatch(webhook -> Json.text(webhook, "failurePolicy").equals("Ignore"))
            ? Finding.warning(text, remedy)
            : Finding.error(
                text + " The API server refuses the writes to jobs that it covers.", remedy));
  }

  private boolean coversJobs(JsonNode webhook) {
    return webhook
        .path("rules")
        .valueStream()
        .anyMatch(
            rule -> installation.kinds(cluster).stream().anyMatch(kind -> covers(rule, kind)));
  }

  private static boolean covers(JsonNode rule, ResourceKind kind) {
    return includes(rule.path("apiGroups"), kind.group())
        && includes(rule.path("resources"), kind.plural());
  }

  /** A resource may be followed by a subresource, such as the status that the operator writes. */
  private static boolean includes(JsonNode names, String wanted) {
    return names
        .valueStream()
        .map(name -> name.asString("").split("/", -1)[0])
        .anyMatch(name -> name.equals("*") || name.equals(wanted));
  }

  /** A webhook with a URL is outside the cluster, so nothing is known about it. */
  private boolean isDown(JsonNode webhook) {
    JsonNode service = webhook.at("/clientConfig/service");
    return service.isObject()
        && cluster
            .list(
                ENDPOINT_SLICE,
                ApiPaths.encode(Json.text(service, "namespace")),
                "kubernetes.io/service-name=" + Json.text(service, "name"))
            .stream()
            .flatMap(slice -> slice.path("endpoints").valueStream())
            .noneMatch(endpoint -> endpoint.at("/conditions/ready").asBoolean(true));
  }
}
