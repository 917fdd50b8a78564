package io.coxswain.operator;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.ChildKind;
import io.coxswain.sharding.LeaseClient;
import io.coxswain.sharding.Shard;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an operator serves, and how.
 *
 * @param namespace empty for all
 * @param leases where the replicas that share these jobs find each other
 * @param frameworks the kinds to serve, once their CRDs are installed
 * @param maxLoad the share of CPU and of memory that elastic jobs may grow into
 */
public record OperatorOptions(
    String namespace,
    LeaseClient leases,
    List<Framework> frameworks,
    JobDefaults defaults,
    int writesInFlight,
    double maxLoad) {
  /** The work that this replica offers to share. Only TrainingJobs need the autoscaler. */
  Set<String> duties() {
    Set<String> duties = new HashSet<>();
    frameworks.forEach(framework -> duties.add(framework.kind().singular()));
    if (duties.contains(TrainingJobFramework.KIND.singular())) {
      duties.add(Shard.AUTOSCALER.controller());
    }
    return duties;
  }

  /** The kind of PodGroup that jobs get, if any. */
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
