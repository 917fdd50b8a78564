package io.coxswain.local.node;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Builds the API paths of pods and Services, for requests that the client's DSL cannot make. */
final class ChildApiPaths {
  private ChildApiPaths() {}

  static String of(HasMetadata object) {
    return "/api/v1/namespaces/%s/%s/%s"
        .formatted(
            object.getMetadata().getNamespace(),
            object.getPlural(),
            object.getMetadata().getName());
  }
}
