package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.observed.ObjectReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the objects that jobs refer to, among the user's files and then among the shipped ones. */
public final class ReferencedObjects {
  private static final String SHIPPED = "k8s/runtimes/runtimes.yaml";

  private final Map<List<String>, Manifest> byName = new HashMap<>();
  private final String namespace;

  /** Objects that name no namespace are taken to be in {@code namespace}. */
  ReferencedObjects(String namespace) {
    this.namespace = namespace;
  }

  /** The shipped runtimes that these manifests do not replace. */
  public static List<Manifest> shippedBeside(List<Manifest> manifests) {
    return ManifestReader.bundled(SHIPPED).stream()
        .filter(
            shipped ->
                manifests.stream()
                    .noneMatch(
                        own ->
                            own.kind().equals(shipped.kind()) && own.name().equals(shipped.name())))
        .toList();
  }

  /** The description of a manifest's kind, if jobs refer to that kind. */
  static Optional<Framework.ReferencedKind> kindOf(Manifest manifest) {
    return FrameworkRegistry.ALL.stream()
        .flatMap(framework -> framework.referencedKinds().stream())
        .filter(
            each ->
                each.kind().name().equals(manifest.kind())
                    && each.kind().apiVersion().equals(manifest.apiVersion()))
        .findFirst();
  }

  void addAll(List<Manifest> manifests) {
    for (Manifest manifest : manifests) {
      kindOf(manifest)
          .ifPresent(
              kind ->
                  byName.put(
                      List.of(
                          manifest.kind(),
                          kind.namespaced() ? manifest.namespaceOr(namespace) : "",
                          manifest.name()),
                      manifest));
    }
  }

  Optional<Manifest> find(ObjectReference object) {
    return Optional.ofNullable(
        byName.get(List.of(object.kind().name(), object.namespace(), object.name())));
  }

  static Optional<Manifest> findShipped(ObjectReference object) {
    return ManifestReader.bundled(SHIPPED).stream()
        .filter(
            each -> each.kind().equals(object.kind().name()) && each.name().equals(object.name()))
        .findFirst();
  }
}
