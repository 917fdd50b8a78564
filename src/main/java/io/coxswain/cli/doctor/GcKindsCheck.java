package io.coxswain.cli.doctor;

import io.coxswain.model.ResourceKind;
import io.coxswain.operator.gc.CollectedKind;
import java.util.function.Consumer;

/** Checks that each entry of {@code gc.kinds} names a resource, and can delete something. */
record GcKindsCheck(ClusterReader cluster, Installation installation) {
  void run(Consumer<Finding> findings) {
    installation.options().collectedKinds().stream().map(this::check).forEach(findings);
  }

  private Finding check(CollectedKind kind) {
    String key = "gc.kinds." + kind.name();
    ResourceKind resource = kind.resource();
    if (kind.findIn(cluster.discovery(resource)).isEmpty()) {
      return Finding.warning(
          "%s names %s in %s, but the cluster has no such namespaced resource."
              .formatted(key, resource.plural(), resource.apiVersion()),
          "Install its CRD, or correct api-version and resource from kubectl api-resources.");
    }
    if (!installation.options().defaults().retention().deletesAnything()) {
      return Finding.warning(
          key + " deletes nothing, because no TTL and no limit is set.",
          "Set gc.ttl-after-success, gc.ttl-after-failure, gc.max-ttl or"
              + " gc.max-finished-per-namespace.");
    }
    return kind.dryRun()
        ? Finding.note(key + " is a dry run, which only logs what it would delete.")
        : Finding.ok("%s collects finished %s.".formatted(key, resource.resource()));
  }
}
