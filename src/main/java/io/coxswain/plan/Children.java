package io.coxswain.plan;

import static java.util.Comparator.comparing;

import io.coxswain.job.Accessory;
import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.JobId;
import io.coxswain.job.Pod;
import io.coxswain.job.Replica;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's children, sorted once for a pass. What counts as current follows the journal. */
final class Children {
  /**
   * A create that lands late can make a twin of a pod that has just gone, and awaits its verdict.
   */
  private static final Comparator<Pod> NEWEST =
      comparing(Pod::incarnation).thenComparing(Pod::gone);

  private record Name(ChildKind kind, String name) {}

  private final String owner;
  private final Journal journal;
  private final List<Pod> pods = new ArrayList<>();
  private final List<Pod> orphans = new ArrayList<>();
  private final List<Accessory> accessories = new ArrayList<>();
  private final Map<Replica, Pod> newest = new HashMap<>();
  private final Map<Name, Child> existing = new HashMap<>();

  Children(JobId job, List<Child> children, Journal journal) {
    this.owner = job.uid();
    this.journal = journal;
    for (Child child : children) {
      if (!(child instanceof Pod pod && pod.gone())) {
        existing.merge(
            new Name(child.kind(), child.name()), child, (one, other) -> owns(one) ? one : other);
      }
      if (owns(child) && child instanceof Pod pod) {
        pods.add(pod);
        newest.merge(
            pod.replica(), pod, (one, other) -> NEWEST.compare(one, other) >= 0 ? one : other);
      } else if (owns(child) && child instanceof Accessory accessory) {
        accessories.add(accessory);
      } else if (child instanceof Pod pod && Orphans.isOrphan(pod)) {
        orphans.add(pod);
      }
    }
    // A fixed order keeps messages from changing when nothing else has.
    pods.sort(
        comparing((Pod pod) -> pod.replica().role())
            .thenComparingInt(pod -> pod.replica().index()));
  }

  boolean owns(Child child) {
    return child.owner().equals(owner);
  }

  /** The job's own pods, retired ones and those that have just gone included. */
  List<Pod> pods() {
    return pods;
  }

  /** The job's own pods, and those that it may adopt. */
  List<Pod> podsAndOrphans() {
    return orphans.isEmpty() ? pods : Stream.concat(pods.stream(), orphans.stream()).toList();
  }

  List<Accessory> accessories() {
    return accessories;
  }

  /** The pod that fills a replica's place. It may have just gone. */
  Optional<Pod> podOf(Replica replica) {
    return Optional.ofNullable(newest.get(replica)).filter(pod -> !journal.isRetired(pod));
  }

  List<Pod> currentPods() {
    return pods.stream().filter(pod -> !journal.isRetired(pod)).toList();
  }

  /** Current pods that exist and have no verdict. */
  List<Pod> livePods() {
    return pods.stream()
        .filter(pod -> !pod.gone() && !journal.isRetired(pod) && !journal.hasEnded(pod.replica()))
        .toList();
  }

  /** Pods that the job is done with, and that still exist. */
  List<Pod> retiredPods() {
    return pods.stream().filter(pod -> !pod.gone() && journal.isRetired(pod)).toList();
  }

  /** Whatever has a name, whoever owns it. */
  Optional<Child> holderOf(ChildKind kind, String name) {
    return Optional.ofNullable(existing.get(new Name(kind, name)));
  }
}
