package io.coxswain.operator;

import io.coxswain.framework.Framework;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.model.ChildKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lists the permissions that an operator needs, for its checks at start and for {@code doctor}. */
public record OperatorPermissions(OperatorOptions options) {
  /** Returns every permission without which the operator does not start. */
  public List<RequiredPermission> required(List<Framework> kinds) {
    return Stream.of(onJobs(kinds), onNamespaces(), options.leases().permissions())
        .flatMap(List::stream)
        .toList();
  }

  /** Returns the permissions for running jobs of these kinds. */
  List<RequiredPermission> onJobs(List<Framework> kinds) {
    return Stream.concat(common(), kinds.stream().flatMap(kind -> onKind(kind).stream())).toList();
  }

  List<RequiredPermission> onNamespaces() {
    return options.namespaceSelector().isEmpty()
        ? List.of()
        : RequiredPermission.to(ApiPaths.NAMESPACE, "", "list", "watch");
  }

  private Stream<RequiredPermission> common() {
    String namespace = options.namespace();
    List<RequiredPermission> needed = new ArrayList<>();
    for (ChildKind child : options.childKinds()) {
      needed.addAll(onChild(child));
    }
    needed.add(new RequiredPermission("get", ChildKind.POD.kind(), "log", namespace));
    needed.addAll(RequiredPermission.to(ApiPaths.EVENT, namespace, "create", "list"));
    if (namespace.isEmpty()) {
      needed.addAll(RequiredPermission.to(ApiPaths.NODE, "", "list", "watch"));
      options
          .groupKind()
          .ifPresent(
              unused ->
                  needed.addAll(
                      RequiredPermission.to(ApiPaths.PRIORITY_CLASS, "", "list", "watch")));
    }
    return needed.stream();
  }

  List<RequiredPermission> onChild(ChildKind child) {
    return RequiredPermission.to(
        child.kind(), options.namespace(), "get", "list", "watch", "create", "patch", "delete");
  }

  public List<RequiredPermission> onKind(Framework framework) {
    List<RequiredPermission> needed =
        new ArrayList<>(
            RequiredPermission.to(
                framework.kind(), options.namespace(), "list", "watch", "delete"));
    needed.add(new RequiredPermission("update", framework.kind(), "status", options.namespace()));
    for (ChildKind child : framework.otherChildKinds()) {
      needed.addAll(
          child.isCreatedOnce()
              ? RequiredPermission.to(child.kind(), options.namespace(), "get", "create")
              : onChild(child));
    }
    return needed;
  }
}
