package io.coxswain.operator;

import io.coxswain.framework.Defaults;
import io.coxswain.framework.Framework;
import io.coxswain.job.ChildKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an operator serves, and how.
 *
 * @param namespace empty for all
 * @param frameworks the kinds to serve, once their CRDs are installed
 * @param maxLoad the share of CPU and of memory that elastic jobs may grow into
 */
public record Options(
    String namespace,
    List<Framework> frameworks,
    Defaults defaults,
    int writesInFlight,
    double maxLoad) {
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
