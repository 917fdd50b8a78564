package io.coxswain.autoscale;

import io.coxswain.job.Replica;
import io.coxswain.job.Resources;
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
final class Crew {
  private final ElasticJob job;
  private final Floor floor;
  private final Map<Integer, Tenant> pods = new HashMap<>();
  private final List<Seat> seats = new ArrayList<>();
  private final Deque<Seat> dropped = new ArrayDeque<>();
  private final Map<Integer, String> whyDropped = new HashMap<>();

  Crew(ElasticJob job, Floor floor) {
    this.job = job;
    this.floor = floor;
  }

  ElasticJob job() {
    return job;
  }

  /** Takes note of one of the job's pods, if it is a trainer. */
  boolean enlist(Tenant pod) {
    Replica replica = pod.replica();
    if (replica == null || !replica.role().equals(job.role())) {
      return false;
    }
    pods.put(replica.index(), pod);
    return true;
  }

  void sitDown() {
    for (int index = 0; index < job.size(); index++) {
      Tenant pod = pods.get(index);
      Seat seat = pod == null ? new Seat(newClaim()) : new Seat(pod);
      seats.add(seat);
      floor.count(seat);
    }
  }

  /** The trainers up to {@code min-instance}. */
  List<Seat> needed() {
    return seats.subList(0, job.least());
  }

  /** The rest, of which the last goes first. */
  List<Seat> spare() {
    return seats.subList(job.least(), seats.size());
  }

  /** Whether an earlier shrink has yet to free what it will. */
  boolean isVacating() {
    return pods.entrySet().stream()
        .anyMatch(pod -> pod.getKey() >= job.size() && floor.has(pod.getValue().node()));
  }

  boolean hasShrunk() {
    return !dropped.isEmpty();
  }

  /** Only a job that uses all it was given gets more. */
  boolean isSettled() {
    return !hasShrunk()
        && !isVacating()
        && seats.stream().allMatch(seat -> seat.stage == Tenant.Stage.RUNNING);
  }

  /** Drops the last trainer, if that is a step towards freeing what the cluster is short of. */
  boolean relieve() {
    Resources excess = floor.excess();
    for (Seat seat : excess.equals(Resources.NONE) ? List.<Seat>of() : spare()) {
      Resources relief = excess.sharedWith(seat.claim.resources());
      if (seat.counted && !relief.equals(Resources.NONE)) {
        drop("The cluster is short of " + relief.names());
        return true;
      }
    }
    return false;
  }

  void drop(String reason) {
    Seat last = seats.remove(seats.size() - 1);
    floor.remove(last);
    dropped.push(last);
    whyDropped.put(seats.size(), reason);
  }

  /** Takes back the trainer that was dropped last, if the plan turned out not to need its place. */
  boolean restore() {
    return hasShrunk() && floor.admit(dropped.element()) && seats.add(dropped.pop());
  }

  boolean grow() {
    Seat seat = new Seat(newClaim());
    return seats.size() < job.most() && floor.admitGrowth(seat) && seats.add(seat);
  }

  Optional<Resize> resize() {
    String reason = whyDropped.getOrDefault(seats.size(), "The cluster has room");
    return seats.size() == job.size()
        ? Optional.empty()
        : Optional.of(new Resize(job.uid(), job.size(), seats.size(), reason));
  }

  /** A LimitRange or an injected sidecar makes a pod larger than its template. */
  private Claim newClaim() {
    Tenant sample = pods.get(job.size() - 1);
    return sample == null
        ? job.claim()
        : new Claim(
            job.claim().resources().max(sample.claim().resources()), job.claim().hostPorts());
  }
}
