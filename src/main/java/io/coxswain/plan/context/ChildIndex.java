package io.coxswain.plan.context;

import static java.util.Comparator.comparing;

import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.model.observed.ObservedPod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The objects that bear a job's name, indexed once for a pass. It never changes afterwards. */
public final class ChildIndex {
  /**
   * A create that lands late can make a second pod of the same incarnation as one that has just
   * gone. The one that has gone comes first, because it still needs its verdict.
   */
  private static final Comparator<ObservedPod> NEWEST =
      comparing(ObservedPod::incarnation).thenComparing(ObservedPod::gone);

  /** A fixed order keeps messages from changing when nothing else has. */
  private static final Comparator<ObservedPod> BY_REPLICA =
      comparing((ObservedPod pod) -> pod.replica().role())
          .thenComparingInt(pod -> pod.replica().index());

  private record Name(ChildKind kind, String name) {}

  private final String owner;
  private final List<ObservedPod> pods = new ArrayList<>();
  private final List<ObservedPod> orphans = new ArrayList<>();
  private final List<DependentResource> dependents = new ArrayList<>();
  private final Map<Replica, ObservedPod> newest = new HashMap<>();
  private final Map<Name, ChildResource> existing = new HashMap<>();

  ChildIndex(JobId job, List<ChildResource> children) {
    this.owner = job.uid();
    for (ChildResource child : children) {
      if (!(child instanceof ObservedPod pod && pod.gone())) {
        existing.merge(
            new Name(child.kind(), child.name()), child, (one, other) -> owns(one) ? one : other);
      }
      if (owns(child) && child instanceof ObservedPod pod) {
        pods.add(pod);
        newest.merge(
            pod.replica(), pod, (one, other) -> NEWEST.compare(one, other) >= 0 ? one : other);
      } else if (owns(child) && child instanceof DependentResource dependent) {
        dependents.add(dependent);
      } else if (child instanceof ObservedPod pod && pod.isOrphan()) {
        orphans.add(pod);
      }
    }
    pods.sort(BY_REPLICA);
  }

  public boolean owns(ChildResource child) {
    return child.owner().equals(owner);
  }

  /** The job's own pods, including retired ones and those that have gone since the last pass. */
  public List<ObservedPod> pods() {
    return Collections.unmodifiableList(pods);
  }

  /** The job's own dependent resources. */
  public List<DependentResource> dependents() {
    return Collections.unmodifiableList(dependents);
  }

  /** The object that has a name, whoever owns it. */
  public Optional<ChildResource> holderOf(ChildKind kind, String name) {
    return Optional.ofNullable(existing.get(new Name(kind, name)));
  }

  /** The job's own pods, and those that it may adopt. */
  List<ObservedPod> podsAndOrphans() {
    return orphans.isEmpty() ? pods() : Stream.concat(pods.stream(), orphans.stream()).toList();
  }

  Optional<ObservedPod> newestPodOf(Replica replica) {
    return Optional.ofNullable(newest.get(replica));
  }
}
