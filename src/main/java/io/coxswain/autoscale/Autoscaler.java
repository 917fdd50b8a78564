package io.coxswain.autoscale;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Grows elastic jobs into idle capacity, and shrinks them when other pods wait. The same input
 * always gives the same sizes.
 *
 * <p>Growing and shrinking obey the same ceiling on the cluster's load, so neither undoes the
 * other. Each step moves jobs in one direction only and within their bounds, so it terminates.
 *
 * <p>An instance holds the working state of one call of {@link #plan}, and never leaves that call's
 * thread.
 */
public final class Autoscaler {
  private static final Comparator<ElasticJob> LEAST_FULFILLED_FIRST =
      comparingDouble(ElasticJob::fulfilment)
          .thenComparingLong(job -> job.requests().resources().gpus())
          .thenComparingLong(job -> job.requests().resources().millicores())
          .thenComparingLong(job -> job.requests().resources().memory())
          .thenComparing(ElasticJob::uid);

  private final FreeCapacity capacity;
  private final List<JobAllocation> leastFulfilledFirst;
  private final List<JobAllocation> mostFulfilledFirst;

  /** The pods that have no node, oldest first. Trainers above a job's minimum are not included. */
  private final List<PodPlacement> waiting = new ArrayList<>();

  private Autoscaler(FreeCapacity capacity, Collection<ElasticJob> jobs) {
    this.capacity = capacity;
    leastFulfilledFirst =
        jobs.stream()
            .sorted(LEAST_FULFILLED_FIRST)
            .map(job -> new JobAllocation(job, capacity))
            .toList();
    mostFulfilledFirst = new ArrayList<>(leastFulfilledFirst);
    Collections.reverse(mostFulfilledFirst);
  }

  /**
   * Returns a decision for each job whose size should change.
   *
   * @param recovering the names of the nodes that were recently down, which no job grows into
   * @param maxLoad the share of the cluster's CPU and memory that jobs may grow into
   */
  public static List<ResizeDecision> plan(
      Collection<SchedulableNode> nodes,
      Set<String> recovering,
      Collection<ActivePod> pods,
      Collection<ElasticJob> jobs,
      double maxLoad) {
    return new Autoscaler(new FreeCapacity(nodes, recovering, maxLoad), jobs).decide(pods);
  }

  private List<ResizeDecision> decide(Collection<ActivePod> pods) {
    countLoad(pods);
    boolean shrinkPending = leastFulfilledFirst.stream().anyMatch(JobAllocation::hasPendingShrink);
    roundRobin(mostFulfilledFirst, JobAllocation::shrinkIfOverloaded);
    // While the pods of an earlier shrink still terminate, a pod's Unschedulable condition is out
    // of date, so it must not cause another shrink.
    placeWaitingPods(!shrinkPending);
    leastFulfilledFirst.forEach(allocation -> placeOptionalTrainers(allocation, !shrinkPending));
    roundRobin(leastFulfilledFirst, JobAllocation::undoRemoval);

    // No job grows while capacity is being freed for a waiting pod, because the scheduler might
    // give that capacity to the new trainer.
    boolean freeingCapacity =
        (shrinkPending || leastFulfilledFirst.stream().anyMatch(JobAllocation::hasShrunk))
            && waiting.stream().anyMatch(PodPlacement::isUnschedulable);
    if (!freeingCapacity) {
      roundRobin(
          leastFulfilledFirst.stream().filter(JobAllocation::mayGrow).toList(),
          JobAllocation::grow);
    }
    return leastFulfilledFirst.stream()
        .flatMap(allocation -> allocation.resize().stream())
        .toList();
  }

  private void countLoad(Collection<ActivePod> pods) {
    Map<String, JobAllocation> byUid =
        leastFulfilledFirst.stream()
            .collect(toMap(allocation -> allocation.job().uid(), allocation -> allocation));
    for (ActivePod pod : pods) {
      JobAllocation allocation = byUid.get(pod.ownerUid());
      if (allocation == null || !allocation.addPod(pod)) {
        PodPlacement placement = new PodPlacement(pod);
        capacity.count(placement);
        waiting.add(placement);
      }
    }
    for (JobAllocation allocation : leastFulfilledFirst) {
      allocation.countTrainers();
      waiting.addAll(allocation.required());
    }
    waiting.removeIf(placement -> !placement.counted || !placement.isWaiting());
    waiting.sort(comparing(placement -> placement.created));
  }

  /**
   * Finds a node for each waiting pod. If an unschedulable pod fits nowhere, it preempts optional
   * trainers.
   */
  private void placeWaitingPods(boolean mayPreempt) {
    Set<PodRequests> unplaceable = new HashSet<>();
    for (PodPlacement pod : waiting) {
      if (unplaceable.contains(pod.requests)
          || capacity.place(pod)
          || !mayPreempt
          || !pod.isUnschedulable()) {
        continue;
      }
      PreemptionCandidate.cheapestFor(pod, mostFulfilledFirst)
          .ifPresent(PreemptionCandidate::preempt);
      // Pods with the same requests would fail too, unless some job is exempt from preemption by
      // this pod only.
      if (!capacity.place(pod) && !PreemptionCandidate.hasExemptJob(pod, mostFulfilledFirst)) {
        unplaceable.add(pod.requests);
      }
    }
  }

  /**
   * Finds a node for each of a job's optional trainers. These never preempt another job, so the job
   * shrinks if one of them is unschedulable and fits nowhere.
   */
  private void placeOptionalTrainers(JobAllocation allocation, boolean mayShrink) {
    for (int index = 0; index < allocation.optional().size(); index++) {
      PodPlacement placement = allocation.optional().get(index);
      while (index < allocation.optional().size()
          && placement.isWaiting()
          && !capacity.place(placement)
          && mayShrink
          && placement.isUnschedulable()) {
        allocation.removeLast("No node has room for one of the trainers");
      }
    }
  }

  /** Lets the jobs take one step each in turn. A job drops out when its step returns false. */
  private static void roundRobin(List<JobAllocation> jobs, Predicate<JobAllocation> step) {
    List<JobAllocation> remaining = new ArrayList<>(jobs);
    while (!remaining.isEmpty()) {
      remaining.removeIf(step.negate());
    }
  }
}
