package io.coxswain.local.node;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Deletes the pods, Services and claims whose owners are gone, in place of kube-controller-manager.
 * The node's thread owns it.
 */
final class OwnerGarbageCollector {
  private static final String FOREGROUND = "foregroundDeletion";
  private static final String ORPHAN = "orphan";
  private static final Duration UNKNOWN_KIND_RETRY = Duration.ofSeconds(10);

  private record Kind(String apiVersion, String name) {}

  /** The API and the informer for one kind of owner. */
  private record Owners(
      MixedOperation<
              GenericKubernetesResource,
              GenericKubernetesResourceList,
              Resource<GenericKubernetesResource>>
          api,
      SharedIndexInformer<GenericKubernetesResource> cache) {}

  private final KubernetesClient client;
  private final List<SharedIndexInformer<? extends HasMetadata>> dependents;
  private final Map<Kind, Owners> watched = new HashMap<>();
  private final Map<Kind, Instant> unknownUntil = new HashMap<>();

  OwnerGarbageCollector(KubernetesClient client) {
    this.client = client;
    this.dependents =
        List.of(
            client.services().inAnyNamespace().runnableInformer(0),
            client.persistentVolumeClaims().inAnyNamespace().runnableInformer(0));
  }

  void start() {
    dependents.forEach(SharedIndexInformer::run);
  }

  void sweep(List<Pod> pods) {
    List<HasMetadata> children =
        Stream.<HasMetadata>concat(
                pods.stream(), dependents.stream().flatMap(each -> each.getStore().list().stream()))
            .toList();
    children.stream().filter(this::allOwnersAreGone).forEach(this::delete);
    for (Owners owners : watched.values()) {
      owners.cache().getStore().list().stream()
          .filter(HasMetadata::isMarkedForDeletion)
          .forEach(owner -> finishDeletion(owners, owner, children));
    }
  }

  private boolean allOwnersAreGone(HasMetadata child) {
    List<OwnerReference> owners = child.getMetadata().getOwnerReferences();
    return !child.isMarkedForDeletion()
        && !owners.isEmpty()
        && owners.stream().allMatch(owner -> isGone(owner, child.getMetadata().getNamespace()));
  }

  private boolean isGone(OwnerReference reference, String namespace) {
    Optional<Owners> owners = watch(new Kind(reference.getApiVersion(), reference.getKind()));
    if (owners.isEmpty()) {
      return false;
    }
    String name = reference.getName();
    var cache = owners.get().cache().getStore();
    // A new owner may not be in the cache yet, so only the server can confirm that one is gone.
    return Optional.ofNullable(cache.getByKey(Cache.namespaceKeyFunc(namespace, name)))
        .filter(owner -> isSame(reference, owner))
        .or(
            () ->
                Optional.ofNullable(owners.get().api().inNamespace(namespace).withName(name).get()))
        .filter(owner -> isSame(reference, owner))
        .map(owner -> owner.isMarkedForDeletion() && owner.hasFinalizer(FOREGROUND))
        .orElse(true);
  }

  /**
   * Completes {@code kubectl delete --cascade=foreground} and {@code --cascade=orphan}, and removes
   * their finalizer once the owner has no children.
   */
  private void finishDeletion(
      Owners owners, GenericKubernetesResource owner, List<HasMetadata> all) {
    List<HasMetadata> children =
        all.stream().filter(child -> child.hasOwnerReferenceFor(owner)).toList();
    if (children.isEmpty()) {
      GenericKubernetesResource updated = copyOf(owner);
      if (updated.getMetadata().getFinalizers().removeAll(List.of(FOREGROUND, ORPHAN))) {
        owners.api().inNamespace(owner.getMetadata().getNamespace()).resource(updated).update();
      }
    } else if (owner.hasFinalizer(ORPHAN)) {
      for (HasMetadata child : children) {
        HasMetadata updated = copyOf(child);
        updated.removeOwnerReference(owner);
        client.resource(updated).update();
      }
    }
  }

  /** The precondition on the version protects a child that was orphaned after the cache saw it. */
  private void delete(HasMetadata child) {
    client.raw(
        ChildApiPaths.of(child),
        "DELETE",
        new DeleteOptionsBuilder()
            .withNewPreconditions(
                child.getMetadata().getResourceVersion(), child.getMetadata().getUid())
            .build());
  }

  /**
   * Starts to watch a kind of owner. The result is empty if the server does not serve the kind, and
   * its children are then left alone.
   */
  private Optional<Owners> watch(Kind kind) {
    Instant now = Instant.now();
    if (!watched.containsKey(kind) && now.isAfter(unknownUntil.getOrDefault(kind, Instant.MIN))) {
      try {
        var api = client.genericKubernetesResources(kind.apiVersion(), kind.name());
        watched.put(kind, new Owners(api, api.inAnyNamespace().inform()));
      } catch (KubernetesClientException e) {
        unknownUntil.put(kind, now.plus(UNKNOWN_KIND_RETRY));
      }
    }
    return Optional.ofNullable(watched.get(kind));
  }

  private <T> T copyOf(T cached) {
    return client.getKubernetesSerialization().clone(cached);
  }

  private static boolean isSame(OwnerReference reference, HasMetadata owner) {
    return reference.getUid().equals(owner.getMetadata().getUid());
  }
}
