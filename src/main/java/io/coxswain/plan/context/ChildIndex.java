package io.coxswain.plan.context;

import static java.util.Comparator.comparing;

import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.resources.OrphanAdoption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's children, sorted once for a pass. What counts as current follows the journal. */
public final class ChildIndex {
  /**
   * A create that lands late can make a twin of a pod that has just gone, and awaits its verdict.
   */
  private static final Comparator<ObservedPod> NEWEST =
      comparing(ObservedPod::incarnation).thenComparing(ObservedPod::gone);

  private record Name(ChildKind kind, String name) {}

  private final String owner;
  private final RecoveryStatusBuilder journal;
  private final List<ObservedPod> pods = new ArrayList<>();
  private final List<ObservedPod> orphans = new ArrayList<>();
  private final List<DependentResource> accessories = new ArrayList<>();
  private final Map<Replica, ObservedPod> newest = new HashMap<>();
  private final Map<Name, ChildResource> existing = new HashMap<>();

  ChildIndex(JobId job, List<ChildResource> children, RecoveryStatusBuilder journal) {
    this.owner = job.uid();
    this.journal = journal;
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
        accessories.add(dependent);
      } else if (child instanceof ObservedPod pod && OrphanAdoption.isOrphan(pod)) {
        orphans.add(pod);
      }
    }
    // A fixed order keeps messages from changing when nothing else has.
    pods.sort(
        comparing((ObservedPod pod) -> pod.replica().role())
            .thenComparingInt(pod -> pod.replica().index()));
  }

  public boolean owns(ChildResource child) {
    return child.owner().equals(owner);
  }

  /** The job's own pods, retired ones and those that have just gone included. */
  public List<ObservedPod> pods() {
    return pods;
  }

  /** The job's own pods, and those that it may adopt. */
  List<ObservedPod> podsAndOrphans() {
    return orphans.isEmpty() ? pods : Stream.concat(pods.stream(), orphans.stream()).toList();
  }

  public List<DependentResource> accessories() {
    return accessories;
  }

  /** The pod that fills a replica's place. It may have just gone. */
  public Optional<ObservedPod> podOf(Replica replica) {
    return Optional.ofNullable(newest.get(replica)).filter(pod -> !journal.isRetired(pod));
  }

  public List<ObservedPod> currentPods() {
    return pods.stream().filter(pod -> !journal.isRetired(pod)).toList();
  }

  /** Current pods that exist and have no verdict. */
  public List<ObservedPod> livePods() {
    return pods.stream()
        .filter(pod -> !pod.gone() && !journal.isRetired(pod) && !journal.hasEnded(pod.replica()))
        .toList();
  }

  /** Pods that the job is done with, and that still exist. */
  public List<ObservedPod> retiredPods() {
    return pods.stream().filter(pod -> !pod.gone() && journal.isRetired(pod)).toList();
  }

  /** Whatever has a name, whoever owns it. */
  public Optional<ChildResource> holderOf(ChildKind kind, String name) {
    return Optional.ofNullable(existing.get(new Name(kind, name)));
  }
}
