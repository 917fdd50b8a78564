package io.coxswain.sharding;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the requests for the Leases of a group, which is all replicas that serve the same jobs.
 *
 * @param namespace where the Leases are kept
 * @param jobNamespace the namespace whose jobs the group serves, or empty for all namespaces
 */
public record LeaseRequests(String namespace, String jobNamespace) {
  public static final ResourceKind KIND =
      new ResourceKind("coordination.k8s.io", "v1", "Lease", "leases");

  public static final String SCOPE_LABEL = "coxswain.io/scope";

  /** This scope has a dot, so that it cannot be the name of a namespace. */
  private static final String ALL_NAMESPACES = "all.namespaces";

  /** Limits the size of a response, because one Lease can take a megabyte. */
  private static final int PAGE_SIZE = 20;

  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

  /**
   * Uses the configured namespace, if there is one. The default does not depend on where the
   * process runs, so that one in a pod and one on a laptop find the same Leases.
   */
  public static LeaseRequests of(String configured, String jobNamespace) {
    String defaultNamespace = jobNamespace.isEmpty() ? "default" : jobNamespace;
    return new LeaseRequests(configured.isEmpty() ? defaultNamespace : configured, jobNamespace);
  }

  /** Returns the group that a stored Lease belongs to. */
  public static LeaseRequests groupOf(JsonNode lease) {
    String scope = Json.text(lease.at("/metadata/labels"), SCOPE_LABEL);
    return new LeaseRequests(
        Json.text(lease.path("metadata"), "namespace"), scope.equals(ALL_NAMESPACES) ? "" : scope);
  }

  public List<RequiredPermission> permissions() {
    return RequiredPermission.to(KIND, namespace, "list", "watch", "create", "update", "delete");
  }

  public WatchQuery query() {
    return WatchQuery.of(KIND, namespace, ReplicaLease.FIELDS)
        .withLabels(SCOPE_LABEL + "=" + scope());
  }

  /** Lists one page. The token is empty for the first page. */
  ApiRequest list(String continueToken) {
    String page = "?limit=" + PAGE_SIZE + "&continue=" + ApiPaths.encode(continueToken);
    return ApiRequest.get(collection() + page + query().selector());
  }

  /**
   * Creates the Lease if its version is 0. Otherwise it replaces exactly that version, which also
   * removes any finalizers.
   */
  ApiRequest write(ReplicaLease lease, Duration leaseDuration) {
    ObjectNode body = Json.object().put("apiVersion", KIND.apiVersion()).put("kind", KIND.name());
    ObjectNode metadata = body.putObject("metadata").put("name", lease.name());
    metadata.putObject("labels").put(SCOPE_LABEL, scope());
    metadata
        .putObject("annotations")
        .put(
            ReplicaLease.CONTROLLERS_ANNOTATION,
            String.join(",", new TreeSet<>(lease.controllers())))
        .put(ReplicaLease.SHARDS_ANNOTATION, ReplicaLease.format(lease.claims()));
    // No replica reads renewTime. It is there so that each renewal gets a new resourceVersion.
    body.putObject("spec")
        .put("holderIdentity", lease.holder())
        .put("leaseDurationSeconds", leaseDuration.toSeconds())
        .put("renewTime", MICRO_TIME.format(Instant.now()));
    if (lease.version() == 0) {
      return ApiRequest.post(collection(), () -> body);
    }
    // Without the UID, the server would create a deleted Lease again.
    metadata.put("uid", lease.uid()).put("resourceVersion", Long.toString(lease.version()));
    return ApiRequest.put(pathOf(lease), () -> body);
  }

  ApiRequest delete(ReplicaLease lease) {
    return ApiRequest.delete(pathOf(lease), lease.uid(), options -> {});
  }

  ApiRequest deleteUnlessRenewed(ReplicaLease lease, long version) {
    return ApiRequest.delete(
        pathOf(lease),
        lease.uid(),
        options ->
            options
                .withObjectProperty("preconditions")
                .put("resourceVersion", Long.toString(version)));
  }

  private String scope() {
    return jobNamespace.isEmpty() ? ALL_NAMESPACES : jobNamespace;
  }

  private String collection() {
    return ApiPaths.collection(KIND, namespace);
  }

  private String pathOf(ReplicaLease lease) {
    return ApiPaths.object(KIND, namespace, lease.name());
  }
}
