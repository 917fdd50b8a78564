package io.coxswain.operator;

import io.coxswain.cluster.Leases;
import io.coxswain.cluster.Shard;
import io.coxswain.framework.Defaults;
import io.coxswain.framework.Framework;
import io.coxswain.framework.TrainingJob;
import io.coxswain.job.ChildKind;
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
public record Options(
    String namespace,
    Leases leases,
    List<Framework> frameworks,
    Defaults defaults,
    int writesInFlight,
    double maxLoad) {
  /** The work that this replica offers to share. Only TrainingJobs need the autoscaler. */
  Set<String> duties() {
    Set<String> duties = new HashSet<>();
    frameworks.forEach(framework -> duties.add(framework.kind().singular()));
    if (duties.contains(TrainingJob.KIND.singular())) {
      duties.add(Shard.AUTOSCALER.duty());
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
