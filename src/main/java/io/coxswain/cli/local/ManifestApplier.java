package io.coxswain.cli.local;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.local.LocalModeException;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Creates objects in a new, empty cluster, with the strict field validation that {@code kubectl
 * apply} requests.
 */
public record ManifestApplier(KubernetesClient client) {
  private static final Pattern API_VERSION = Pattern.compile("([a-z0-9][a-z0-9.-]*/)?[a-z0-9]+");
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
  private static final Duration CRD_TIMEOUT = Duration.ofSeconds(60);
  private static final long POLL_MILLIS = 100;

  /** Installs the bundled CRDs of these kinds, and waits until they are served. */
  public void install(List<ResourceKind> kinds) throws InterruptedException {
    kinds.forEach(kind -> create(ManifestReader.bundled(FrameworkRegistry.crdFileOf(kind))));
    Instant deadline = Instant.now().plus(CRD_TIMEOUT);
    List<ResourceKind> awaited = new ArrayList<>(kinds);
    while (!awaited.isEmpty()) {
      if (Instant.now().isAfter(deadline)) {
        throw new LocalModeException(
            "the API server did not come to serve " + awaited.get(0).resource());
      }
      TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
      awaited.removeIf(this::isServed);
    }
  }

  /**
   * Creates the objects, namespaces first, and stops at the first one that is refused. A namespace
   * that an object names but no manifest defines is created too.
   */
  public void create(List<Manifest> manifests) {
    manifests.stream()
        .sorted(Comparator.comparing(manifest -> !manifest.kind().equals("Namespace")))
        .forEachOrdered(this::create);
  }

  private void create(Manifest manifest) {
    try {
      APIResource resource =
          discover(manifest.apiVersion(), manifest.kind())
              .orElseThrow(
                  () -> manifest.error("local mode has no such kind in " + manifest.apiVersion()));
      String root = manifest.apiVersion().contains("/") ? "/apis/" : "/api/";
      String scope = resource.getNamespaced() ? "/namespaces/" + ensureNamespace(manifest) : "";
      String path = root + manifest.apiVersion() + scope + "/" + resource.getName();
      String json = Json.write(manifest.asNewObject());
      if (client.raw(path + "?fieldValidation=Strict", "POST", json) == null) {
        throw manifest.error("the API server does not serve " + path);
      }
    } catch (KubernetesClientException e) {
      boolean explained = e.getStatus() != null && e.getStatus().getMessage() != null;
      throw manifest.error(
          "the API server refused it: "
              + (explained ? e.getStatus().getMessage() : e.getMessage()));
    }
  }

  /**
   * Returns whether a kind can be listed. The first request for a kind starts the API server's
   * watch cache, which refuses lists until it is filled.
   */
  private boolean isServed(ResourceKind kind) {
    try {
      return discover(kind.apiVersion(), kind.name()).isPresent()
          && client.raw("/apis/%s/%s?resourceVersion=0".formatted(kind.apiVersion(), kind.plural()))
              != null;
    } catch (KubernetesClientException e) {
      return false;
    }
  }

  private String ensureNamespace(Manifest manifest) {
    String name = manifest.namespaceOr("default");
    if (!NAMESPACE.matcher(name).matches()) {
      throw manifest.error(
          "metadata.namespace \"%s\" must be lower-case letters, digits and hyphens"
              .formatted(name));
    }
    if (client.namespaces().withName(name).get() == null) {
      client
          .resource(new NamespaceBuilder().withNewMetadata().withName(name).and().build())
          .create();
    }
    return name;
  }

  private Optional<APIResource> discover(String apiVersion, String kind) {
    return Optional.of(apiVersion)
        .filter(API_VERSION.asMatchPredicate())
        .map(client::getApiResources)
        .stream()
        .map(APIResourceList::getResources)
        .flatMap(List::stream)
        .filter(resource -> resource.getKind().equals(kind) && !resource.getName().contains("/"))
        .findFirst();
  }
}
