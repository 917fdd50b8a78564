package io.coxswain.autoscale;

import static java.util.Comparator.comparingInt;

import io.coxswain.autoscale.FreeCapacity.Room;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The trainers that must go for one pod to fit on one node. A cluster can have enough free in all,
 * and too little in any one place.
 *
 * @param trainers how many each job loses. A job shrinks from its end, wherever those run
 */
record PreemptionCandidate(Room room, Map<JobAllocation, Integer> trainers) {
  /**
   * A pod that has waited this long when a job grows had its chance, and something other than room
   * keeps it waiting. Were the job to give way again, it would swing for ever.
   */
  private static final Duration CHANCE = Duration.ofMinutes(1);

  /** A spare trainer, and how many its job loses if it goes. */
  private record Occupant(JobAllocation crew, PodPlacement seat, int depth) {}

  /** The way that costs the fewest trainers. The most fulfilled jobs come first, and give first. */
  static Optional<PreemptionCandidate> cheapestFor(PodPlacement pod, List<JobAllocation> crews) {
    Map<Room, List<Occupant>> byRoom = new LinkedHashMap<>();
    for (JobAllocation scalable : crews) {
      if (hadItsChance(pod, scalable)) {
        continue;
      }
      int depth = scalable.spare().size();
      for (PodPlacement placement : scalable.spare()) {
        if (placement.room != null) {
          byRoom
              .computeIfAbsent(placement.room, unused -> new ArrayList<>())
              .add(new Occupant(scalable, placement, depth));
        }
        depth--;
      }
    }
    return byRoom.entrySet().stream()
        .flatMap(room -> of(room.getKey(), room.getValue(), pod.requests).stream())
        .min(comparingInt(PreemptionCandidate::cost));
  }

  /** Whether some job no longer gives way to this pod. */
  static boolean isLimitedFor(PodPlacement pod, List<JobAllocation> crews) {
    return crews.stream().anyMatch(scalable -> hadItsChance(pod, scalable));
  }

  void carryOut() {
    trainers.forEach(
        (scalable, count) -> {
          for (int each = 0; each < count; each++) {
            scalable.drop("A waiting pod needs room on node " + room.name);
          }
        });
  }

  private static Optional<PreemptionCandidate> of(
      Room room, List<Occupant> occupants, PodRequests wanted) {
    Room trial = room.copy();
    Map<JobAllocation, Integer> trainers = new LinkedHashMap<>();
    occupants.sort(comparingInt(Occupant::depth));
    for (Occupant occupant : occupants) {
      if (!trial.fits(wanted) && trial.isInTheWay(occupant.seat().requests, wanted)) {
        trial.release(occupant.seat().requests);
        trainers.put(occupant.crew(), occupant.depth());
      }
    }
    return trial.fits(wanted)
        ? Optional.of(new PreemptionCandidate(room, trainers))
        : Optional.empty();
  }

  private static boolean hadItsChance(PodPlacement pod, JobAllocation scalable) {
    return scalable.job().lastGrown().isAfter(pod.created.plus(CHANCE));
  }

  private int cost() {
    return trainers.values().stream().mapToInt(Integer::intValue).sum();
  }
}
