package io.coxswain.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.job.Json;
import io.coxswain.job.Kind;
import io.coxswain.kube.Permission;
import io.coxswain.kube.Query;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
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
public record Leases(String namespace, String served) {
  static final Kind KIND = new Kind("coordination.k8s.io", "v1", "Lease", "leases");

  private static final String SCOPE = "coxswain.io/scope";

  /** Leaves time for a second try before a replica must stop writing. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** Bounds the size of a reply, since one Lease can take a megabyte. */
  private static final int PAGE_SIZE = 20;

  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

  /** Unless configured, they are where a process in a pod and one on a laptop both look. */
  public static Leases of(String configured, String served) {
    String usual = served.isEmpty() ? "default" : served;
    return new Leases(configured.isEmpty() ? usual : configured, served);
  }

  public List<Permission> permissions() {
    return Permission.to(KIND, namespace, "list", "watch", "create", "update", "delete");
  }

  public Query query() {
    return Query.of(KIND, namespace, Lease.FIELDS).withLabels(SCOPE + "=" + scope());
  }

  /** One page. The token is empty for the first. */
  Request list(String continueToken) {
    String page = "?limit=" + PAGE_SIZE + "&continue=" + URLEncoder.encode(continueToken, UTF_8);
    return Request.get(collection() + page + query().selector()).within(TIMEOUT);
  }

  /**
   * Creates the Lease if its version is 0, and otherwise replaces just that version, finalizers and
   * all.
   */
  Request write(Lease lease) {
    ObjectNode body = Json.object().put("apiVersion", KIND.apiVersion()).put("kind", KIND.name());
    ObjectNode metadata = body.putObject("metadata").put("name", lease.name());
    metadata.putObject("labels").put(SCOPE, scope());
    metadata
        .putObject("annotations")
        .put(Lease.DUTIES, String.join(",", new TreeSet<>(lease.duties())))
        .put(Lease.SHARDS, Lease.format(lease.claims()));
    // No replica reads the time. It makes each renewal a change, and so a new version.
    body.putObject("spec")
        .put("holderIdentity", lease.holder())
        .put("leaseDurationSeconds", Lease.TERM.toSeconds())
        .put("renewTime", MICRO_TIME.format(Instant.now()));
    if (lease.version() == 0) {
      return Request.post(collection(), () -> body).within(TIMEOUT);
    }
    // Without the UID, the server would bring a deleted Lease back.
    metadata.put("uid", lease.uid()).put("resourceVersion", Long.toString(lease.version()));
    return Request.put(pathOf(lease), () -> body).within(TIMEOUT);
  }

  Request delete(Lease lease) {
    return Request.delete(pathOf(lease), lease.uid(), options -> {}).within(TIMEOUT);
  }

  Request deleteUnlessRenewed(Lease lease, long version) {
    return Request.delete(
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
    return Resources.collection(KIND, namespace);
  }

  private String pathOf(Lease lease) {
    return Resources.object(KIND, namespace, lease.name());
  }
}
