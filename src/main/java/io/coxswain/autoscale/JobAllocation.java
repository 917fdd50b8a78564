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
 * The trainers that one job is allocated during one plan.
 *
 * <p>They are counted from the job's size and not from its pods. So a resize that the pods do not
 * show yet is not decided a second time.
 */
final class JobAllocation {
  private final ElasticJob job;
  private final FreeCapacity capacity;
  private final Map<Integer, ActivePod> podsByIndex = new HashMap<>();

  /** One entry for each trainer that the job should have, by replica index. */
  private final List<PodPlacement> trainers = new ArrayList<>();

  /** The trainers that this plan has removed, the most recent first. */
  private final Deque<PodPlacement> removed = new ArrayDeque<>();

  /** The reason for shrinking to each size. */
  private final Map<Integer, String> shrinkReasons = new HashMap<>();

  JobAllocation(ElasticJob job, FreeCapacity capacity) {
    this.job = job;
    this.capacity = capacity;
  }

  ElasticJob job() {
    return job;
  }

  /** Records one of the job's pods. Returns false if the pod is not a trainer. */
  boolean addPod(ActivePod pod) {
    Replica replica = pod.replica();
    if (replica == null || !replica.role().equals(job.role())) {
      return false;
    }
    podsByIndex.put(replica.index(), pod);
    return true;
  }

  /** Adds the job's trainers to the cluster's load. Call it once all its pods are recorded. */
  void countTrainers() {
    for (int index = 0; index < job.size(); index++) {
      ActivePod pod = podsByIndex.get(index);
      PodPlacement placement =
          pod == null ? new PodPlacement(newTrainerRequests()) : new PodPlacement(pod);
      trainers.add(placement);
      capacity.count(placement);
    }
  }

  /** The trainers up to {@code min-instance}, which are never removed. */
  List<PodPlacement> required() {
    return trainers.subList(0, job.minReplicas());
  }

  /** The trainers above {@code min-instance}. The last one is removed first. */
  List<PodPlacement> optional() {
    return trainers.subList(job.minReplicas(), trainers.size());
  }

  /** Whether pods that an earlier shrink removed still hold capacity. */
  boolean hasPendingShrink() {
    return podsByIndex.entrySet().stream()
        .anyMatch(
            pod -> pod.getKey() >= job.size() && capacity.isSchedulable(pod.getValue().node()));
  }

  boolean hasShrunk() {
    return !removed.isEmpty();
  }

  /** Whether the job may grow: all its trainers run, and it is not shrinking. */
  boolean mayGrow() {
    return !hasShrunk()
        && !hasPendingShrink()
        && trainers.stream().allMatch(placement -> placement.stage == ActivePod.Stage.RUNNING);
  }

  /** Removes the last trainer if any optional trainer holds a resource that is over the ceiling. */
  boolean shrinkIfOverloaded() {
    ComputeResources excess = capacity.excess();
    for (PodPlacement placement :
        excess.equals(ComputeResources.NONE) ? List.<PodPlacement>of() : optional()) {
      ComputeResources freed = excess.overlapWith(placement.requests.resources());
      if (placement.counted && !freed.equals(ComputeResources.NONE)) {
        removeLast("The cluster is short of " + freed.names());
        return true;
      }
    }
    return false;
  }

  void removeLast(String reason) {
    PodPlacement last = trainers.remove(trainers.size() - 1);
    capacity.remove(last);
    removed.push(last);
    shrinkReasons.put(trainers.size(), reason);
  }

  /** Undoes the latest removal if that trainer fits after all. */
  boolean undoRemoval() {
    return hasShrunk() && capacity.tryAdd(removed.element()) && trainers.add(removed.pop());
  }

  boolean grow() {
    PodPlacement placement = new PodPlacement(newTrainerRequests());
    return trainers.size() < job.maxReplicas()
        && capacity.tryAddNewTrainer(placement)
        && trainers.add(placement);
  }

  Optional<ResizeDecision> resize() {
    String reason = shrinkReasons.getOrDefault(trainers.size(), "The cluster has room");
    return trainers.size() == job.size()
        ? Optional.empty()
        : Optional.of(new ResizeDecision(job.uid(), job.size(), trainers.size(), reason));
  }

  /**
   * Estimates what a new trainer will request. A LimitRange or an injected sidecar can make a pod
   * larger than its template, so an existing pod is taken into account.
   */
  private PodRequests newTrainerRequests() {
    ActivePod sample = podsByIndex.get(job.size() - 1);
    return sample == null
        ? job.requests()
        : new PodRequests(
            job.requests().resources().max(sample.requests().resources()),
            job.requests().hostPorts());
  }
}
