package io.coxswain.sharding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where a group of replicas keeps its Leases, and the requests that one of them makes there.
 *
 * @param served the namespace whose jobs the group shares, or empty for all
 */
public record LeaseClient(String namespace, String served) {
  static final ResourceKind KIND = new ResourceKind("coordination.k8s.io", "v1", "Lease", "leases");

  private static final String SCOPE = "coxswain.io/scope";

  /** Leaves time for a second try before a replica must stop writing. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** Bounds the size of a reply, since one Lease can take a megabyte. */
  private static final int PAGE_SIZE = 20;

  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

  /** Unless configured, they are where a process in a pod and one on a laptop both look. */
  public static LeaseClient of(String configured, String served) {
    String usual = served.isEmpty() ? "default" : served;
    return new LeaseClient(configured.isEmpty() ? usual : configured, served);
  }

  public List<RequiredPermission> permissions() {
    return RequiredPermission.to(KIND, namespace, "list", "watch", "create", "update", "delete");
  }

  public WatchQuery query() {
    return WatchQuery.of(KIND, namespace, ReplicaLease.FIELDS).withLabels(SCOPE + "=" + scope());
  }

  /** One page. The token is empty for the first. */
  ApiRequest list(String continueToken) {
    String page = "?limit=" + PAGE_SIZE + "&continue=" + URLEncoder.encode(continueToken, UTF_8);
    return ApiRequest.get(collection() + page + query().selector()).within(TIMEOUT);
  }

  /**
   * Creates the Lease if its version is 0, and otherwise replaces just that version, finalizers and
   * all.
   */
  ApiRequest write(ReplicaLease lease) {
    ObjectNode body = Json.object().put("apiVersion", KIND.apiVersion()).put("kind", KIND.name());
    ObjectNode metadata = body.putObject("metadata").put("name", lease.name());
    metadata.putObject("labels").put(SCOPE, scope());
    metadata
        .putObject("annotations")
        .put(ReplicaLease.DUTIES, String.join(",", new TreeSet<>(lease.duties())))
        .put(ReplicaLease.SHARDS, ReplicaLease.format(lease.claims()));
    // No replica reads the time. It makes each renewal a change, and so a new version.
    body.putObject("spec")
        .put("holderIdentity", lease.holder())
        .put("leaseDurationSeconds", ReplicaLease.TERM.toSeconds())
        .put("renewTime", MICRO_TIME.format(Instant.now()));
    if (lease.version() == 0) {
      return ApiRequest.post(collection(), () -> body).within(TIMEOUT);
    }
    // Without the UID, the server would bring a deleted Lease back.
    metadata.put("uid", lease.uid()).put("resourceVersion", Long.toString(lease.version()));
    return ApiRequest.put(pathOf(lease), () -> body).within(TIMEOUT);
  }

  ApiRequest delete(ReplicaLease lease) {
    return ApiRequest.delete(pathOf(lease), lease.uid(), options -> {}).within(TIMEOUT);
  }

  ApiRequest deleteUnlessRenewed(ReplicaLease lease, long version) {
    return ApiRequest.delete(
            pathOf(lease),
            lease.uid(),
            options ->
                options
                    .withObjectProperty("preconditions")
                    .put("resourceVersion", Long.toString(version)))
        .within(TIMEOUT);
  }

  /** No namespace has a dot in its name. */
  private String scope() {
    return served.isEmpty() ? "all.namespaces" : served;
  }

  private String collection() {
    return ApiPaths.collection(KIND, namespace);
  }

  private String pathOf(ReplicaLease lease) {
    return ApiPaths.object(KIND, namespace, lease.name());
  }
}
