package io.coxswain.simulation;

import io.coxswain.job.Attempt;
import io.coxswain.job.Incarnation;
import io.coxswain.job.Json;
import io.coxswain.job.Replica;
import io.coxswain.job.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What really happened to one job, against which the operator's account of it is judged. */
final class JobTruth {
  final Wish wish;
  final List<PodTruth> pods = new ArrayList<>();

  /** When the stored status first said that a replica of the present attempt had succeeded. */
  final Map<Replica, Long> recordedAt = new HashMap<>();

  /** The attempts whose restart cost a retry that has not been given back. */
  final Set<Integer> chargedAttempts = new HashSet<>();

  Status status = Json.read(Json.object(), Status.class);
  long editedAt;
  boolean deleted;

  JobTruth(Wish wish) {
    this.wish = wish;
  }

  List<PodTruth> podsOfAttempt(int attempt) {
    return pods.stream().filter(pod -> pod.incarnation.attempt() == attempt).toList();
  }

  List<PodTruth> existingPods() {
    return pods.stream().filter(pod -> !pod.gone).toList();
  }

  /** Whether the other replicas have had their time since one that decides success succeeded. */
  boolean hasWaitedToFinish(Status stored, long now) {
    return podsOfAttempt(stored.ledger().attempt().number()).stream()
        .filter(pod -> wish.decides(pod.replica) && pod.fate == PodTruth.Fate.SUCCEEDED)
        .anyMatch(pod -> now >= pod.fateAt + (Wish.FINISH_SECONDS - 1) * 1000L);
  }

  boolean isRetired(PodTruth pod) {
    return pod.incarnation.compareTo(incarnationIn(status, pod.replica)) < 0;
  }

  static Incarnation incarnationIn(Status status, Replica replica) {
    Attempt attempt = status.ledger().attempt();
    Attempt.Lineage lineage = attempt.replaced().get(replica.toString());
    return new Incarnation(attempt.number(), lineage == null ? 0 : lineage.generation());
  }

  @Override
  public String toString() {
    return wish.framework.kind().name() + " " + wish.name;
  }
}
