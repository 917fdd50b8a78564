package io.coxswain.cli.doctor;

import io.coxswain.framework.Framework;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.OperatorOptions;
import java.util.List;
import java.util.Optional;

/**
 * One operator that the cluster is checked for.
 *
 * @param deployment empty if it is not installed yet, runs outside the cluster, or cannot be read
 * @param account empty if it is not known
 */
record Installation(
    Optional<Deployment> deployment, OperatorOptions options, Optional<ServiceAccount> account) {

  boolean isActive() {
    return deployment.filter(Deployment::isActive).isPresent();
  }

  /** The kinds that it serves or should, without the optional ones that are not asked for. */
  List<Framework> frameworks(ClusterReader cluster) {
    return options.frameworks().stream()
        .filter(
            each ->
                !each.isOptional()
                    || options.kinds().named().contains(each)
                    || options.kinds().claims(each, cluster.discovery(each.kind())))
        .toList();
  }

  List<ResourceKind> kinds(ClusterReader cluster) {
    return frameworks(cluster).stream().map(Framework::kind).toList();
  }

  List<String> servedNamespaces(ClusterReader cluster) {
    String only = options.namespace();
    if (!only.isEmpty() && options.namespaceSelector().isEmpty()) {
      return List.of(only);
    }
    return cluster.namespaces(options.namespaceSelector()).stream()
        .filter(name -> only.isEmpty() || name.equals(only))
        .toList();
  }
}
