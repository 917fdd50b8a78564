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
 * Grows elastic jobs into what is idle, and shrinks them for work that waits. The same input always
 * gives the same sizes.
 *
 * <p>Growing and shrinking obey one ceiling, so neither gives the other anything to undo. Each step
 * moves jobs in one direction only, between their bounds, so each ends.
 */
public final class Autoscaler {
  private static final Comparator<ElasticJob> NEEDIEST_FIRST =
      comparingDouble(ElasticJob::fulfilment)
          .thenComparingLong(job -> job.claim().resources().gpus())
          .thenComparingLong(job -> job.claim().resources().millicores())
          .thenComparingLong(job -> job.claim().resources().memory())
          .thenComparing(ElasticJob::uid);

  private final FreeCapacity capacity;
  private final List<JobAllocation> neediestFirst;
  private final List<JobAllocation> fullestFirst;

  /** Pods with no node that are not spare trainers, oldest first. */
  private final List<PodPlacement> waiting = new ArrayList<>();

  private Autoscaler(FreeCapacity capacity, Collection<ElasticJob> jobs) {
    this.capacity = capacity;
    neediestFirst =
        jobs.stream().sorted(NEEDIEST_FIRST).map(job -> new JobAllocation(job, capacity)).toList();
    fullestFirst = new ArrayList<>(neediestFirst);
    Collections.reverse(fullestFirst);
  }

  /**
   * The jobs whose size should change.
   *
   * @param recovering the names of the hosts that have just been down, which no job grows into
   * @param maxLoad the share of CPU and of memory that jobs may grow into
   */
  public static List<ResizeDecision> plan(
      Collection<SchedulableNode> hosts,
      Set<String> recovering,
      Collection<ActivePod> pods,
      Collection<ElasticJob> jobs,
      double maxLoad) {
    return new Autoscaler(new FreeCapacity(hosts, recovering, maxLoad), jobs).decide(pods);
  }

  private List<ResizeDecision> decide(Collection<ActivePod> pods) {
    countLoad(pods);
    boolean vacating = neediestFirst.stream().anyMatch(JobAllocation::isVacating);
    inRounds(fullestFirst, JobAllocation::relieve);
    // Until an earlier shrink has taken effect, the scheduler's refusals are old news.
    placeWaitingPods(!vacating);
    neediestFirst.forEach(scalable -> placeSpareTrainers(scalable, !vacating));
    inRounds(neediestFirst, JobAllocation::restore);

    // The scheduler might give a new trainer the very room that is being made for another pod.
    boolean handingOver =
        (vacating || neediestFirst.stream().anyMatch(JobAllocation::hasShrunk))
            && waiting.stream().anyMatch(PodPlacement::wasTurnedAway);
    if (!handingOver) {
      inRounds(neediestFirst.stream().filter(JobAllocation::isSettled).toList(), JobAllocation::grow);
    }
    return neediestFirst.stream().flatMap(scalable -> scalable.resize().stream()).toList();
  }

  private void countLoad(Collection<ActivePod> pods) {
    Map<String, JobAllocation> byUid =
        neediestFirst.stream()
            .collect(toMap(scalable -> scalable.job().uid(), scalable -> scalable));
    for (ActivePod pod : pods) {
      JobAllocation scalable = byUid.get(pod.owner());
      if (scalable == null || !scalable.enlist(pod)) {
        PodPlacement placement = new PodPlacement(pod);
        capacity.count(placement);
        waiting.add(placement);
      }
    }
    for (JobAllocation scalable : neediestFirst) {
      scalable.sitDown();
      waiting.addAll(scalable.needed());
    }
    waiting.removeIf(placement -> !placement.counted || !placement.isWaiting());
    waiting.sort(comparing(placement -> placement.created));
  }

  private void placeWaitingPods(boolean mayClear) {
    Set<PodRequests> hopeless = new HashSet<>();
    for (PodPlacement pod : waiting) {
      if (hopeless.contains(pod.requests)
          || capacity.place(pod)
          || !mayClear
          || !pod.wasTurnedAway()) {
        continue;
      }
      PreemptionCandidate.cheapestFor(pod, fullestFirst).ifPresent(PreemptionCandidate::carryOut);
      // A later pod may ask more jobs to give way than this one could.
      if (!capacity.place(pod) && !PreemptionCandidate.isLimitedFor(pod, fullestFirst)) {
        hopeless.add(pod.requests);
      }
    }
  }

  /** No other job gives way to a spare trainer. One that has nowhere to go is taken back. */
  private void placeSpareTrainers(JobAllocation scalable, boolean mayWithdraw) {
    for (int index = 0; index < scalable.spare().size(); index++) {
      PodPlacement placement = scalable.spare().get(index);
      while (index < scalable.spare().size()
          && placement.isWaiting()
          && !capacity.place(placement)
          && mayWithdraw
          && placement.wasTurnedAway()) {
        scalable.drop("No node has room for one of the trainers");
      }
    }
  }

  /** Each job takes one step in turn, until it can take no more. */
  private static void inRounds(List<JobAllocation> crews, Predicate<JobAllocation> step) {
    List<JobAllocation> moving = new ArrayList<>(crews);
    while (!moving.isEmpty()) {
      moving.removeIf(step.negate());
    }
  }
}
