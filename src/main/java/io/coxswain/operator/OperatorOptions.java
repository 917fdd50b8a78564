package io.coxswain.operator;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.history.HistoryOptions;
import io.coxswain.model.ChildKind;
import io.coxswain.operator.gc.CollectedKind;
import io.coxswain.sharding.LeaseRequests;
import io.coxswain.sharding.Shard;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says what an operator serves, and how.
 *
 * @param namespace the one namespace to serve, or empty for all
 * @param namespaceSelector the label selector that a served namespace must match, or empty for none
 * @param leases the Leases through which the replicas that share these jobs find each other
 * @param kinds the kinds to serve, once their CRDs are installed
 * @param collectedKinds the other kinds whose finished objects the GC deletes
 * @param maxLoad the share of the cluster's CPU and memory that elastic jobs may grow into
 */
public record OperatorOptions(
    String namespace,
    String namespaceSelector,
    LeaseRequests leases,
    KindSelection kinds,
    JobDefaults defaults,
    List<CollectedKind> collectedKinds,
    int writesInFlight,
    double maxLoad,
    Optional<HistoryOptions> history) {
  public List<Framework> frameworks() {
    return kinds.frameworks();
  }

  /**
   * Returns the controllers whose shards this replica can take: one for each of its kinds, the
   * autoscaler if it serves TrainingJobs, and the GC of other kinds if any are listed.
   */
  Set<String> controllers() {
    Set<String> controllers = new HashSet<>();
    frameworks().forEach(framework -> controllers.add(framework.kind().singular()));
    if (controllers.contains(TrainingJobFramework.KIND.singular())) {
      controllers.add(Shard.AUTOSCALER.controller());
    }
    if (!collectedKinds.isEmpty()) {
      controllers.add(Shard.GC.controller());
    }
    return controllers;
  }

  /** Says which namespaces are served, such as {@code all namespaces}. */
  public String describeScope() {
    if (namespaceSelector.isEmpty()) {
      return namespace.isEmpty() ? "all namespaces" : "the namespace " + namespace;
    }
    return namespace.isEmpty()
        ? "the namespaces that match " + namespaceSelector
        : "the namespace " + namespace + " while it matches " + namespaceSelector;
  }

  /** Returns the kind of PodGroup that jobs get, if a gang scheduler is configured. */
  Optional<ChildKind> groupKind() {
    return Optional.of(defaults.gangScheduler())
        .filter(name -> !name.isEmpty())
        .map(ChildKind::groupOf);
  }

  List<ChildKind> childKinds() {
    return Stream.concat(
            Stream.of(ChildKind.POD, ChildKind.SERVICE, ChildKind.AUTOSCALER), groupKind().stream())
        .toList();
  }
}
