package io.coxswain.autoscale;

import io.coxswain.model.Replica;
import io.coxswain.model.template.ComputeResources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One job's trainers while a plan is worked out. They are counted by the job's size, not by its
 * pods, so a decision that the pods do not show yet is never made twice.
 */
final class JobAllocation {
  private final ElasticJob job;
  private final FreeCapacity capacity;
  private final Map<Integer, ActivePod> pods = new HashMap<>();
  private final List<PodPlacement> seats = new ArrayList<>();
  private final Deque<PodPlacement> dropped = new ArrayDeque<>();
  private final Map<Integer, String> whyDropped = new HashMap<>();

  JobAllocation(ElasticJob job, FreeCapacity capacity) {
    this.job = job;
    this.capacity = capacity;
  }

  ElasticJob job() {
    return job;
  }

  /** Takes note of one of the job's pods, if it is a trainer. */
  boolean enlist(ActivePod pod) {
    Replica replica = pod.replica();
    if (replica == null || !replica.role().equals(job.role())) {
      return false;
    }
    pods.put(replica.index(), pod);
    return true;
  }

  void sitDown() {
    for (int index = 0; index < job.size(); index++) {
      ActivePod pod = pods.get(index);
      PodPlacement placement = pod == null ? new PodPlacement(newClaim()) : new PodPlacement(pod);
      seats.add(placement);
      capacity.count(placement);
    }
  }

  /** The trainers up to {@code min-instance}. */
  List<PodPlacement> needed() {
    return seats.subList(0, job.least());
  }

  /** The rest, of which the last goes first. */
  List<PodPlacement> spare() {
    return seats.subList(job.least(), seats.size());
  }

  /** Whether an earlier shrink has yet to free what it will. */
  boolean isVacating() {
    return pods.entrySet().stream()
        .anyMatch(pod -> pod.getKey() >= job.size() && capacity.has(pod.getValue().node()));
  }

  boolean hasShrunk() {
    return !dropped.isEmpty();
  }

  /** Only a job that uses all it was given gets more. */
  boolean isSettled() {
    return !hasShrunk()
        && !isVacating()
        && seats.stream().allMatch(placement -> placement.stage == ActivePod.Stage.RUNNING);
  }

  /** Drops the last trainer, if that is a step towards freeing what the cluster is short of. */
  boolean relieve() {
    ComputeResources excess = capacity.excess();
    for (PodPlacement placement :
        excess.equals(ComputeResources.NONE) ? List.<PodPlacement>of() : spare()) {
      ComputeResources relief = excess.sharedWith(placement.requests.resources());
      if (placement.counted && !relief.equals(ComputeResources.NONE)) {
        drop("The cluster is short of " + relief.names());
        return true;
      }
    }
    return false;
  }

  void drop(String reason) {
    PodPlacement last = seats.remove(seats.size() - 1);
    capacity.remove(last);
    dropped.push(last);
    whyDropped.put(seats.size(), reason);
  }

  /** Takes back the trainer that was dropped last, if the plan turned out not to need its place. */
  boolean restore() {
    return hasShrunk() && capacity.admit(dropped.element()) && seats.add(dropped.pop());
  }

  boolean grow() {
    PodPlacement placement = new PodPlacement(newClaim());
    return seats.size() < job.most() && capacity.admitGrowth(placement) && seats.add(placement);
  }

  Optional<ResizeDecision> resize() {
    String reason = whyDropped.getOrDefault(seats.size(), "The cluster has room");
    return seats.size() == job.size()
        ? Optional.empty()
        : Optional.of(new ResizeDecision(job.uid(), job.size(), seats.size(), reason));
  }

  /** A LimitRange or an injected sidecar makes a pod larger than its template. */
  private PodRequests newClaim() {
    ActivePod sample = pods.get(job.size() - 1);
    return sample == null
        ? job.claim()
        : new PodRequests(
            job.claim().resources().max(sample.claim().resources()), job.claim().hostPorts());
  }
}
