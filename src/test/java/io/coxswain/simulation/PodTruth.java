package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.text.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What really happened to one pod of a job. */
final class PodTruth {
  /** The first thing to end a pod, unless that was the operator. */
  enum Fate {
    NONE,
    SUCCEEDED,
    FAILED,
    DISRUPTED,
    EVICTED_FOR_PRESSURE
  }

  final String name;
  final JobTruth job;
  final Replica replica;
  final PodIncarnation incarnation;
  final String restartPolicy;
  final List<String> containers;
  final long createdAt;

  /** Its create landed after the job had moved on, which no operator can prevent. */
  final boolean late;

  Fate fate = Fate.NONE;
  long fateAt;
  int exitCode;
  int restarts;
  String node = "";
  String startedAt;
  String silentSince;
  boolean running;
  boolean ended;
  boolean releasedByOperator;
  boolean disturbedOnItsWayOut;
  boolean scaledAway;
  boolean gone;
  long firstRanAt = Long.MAX_VALUE;
  long stoppedAt = Long.MAX_VALUE;

  /** The peer whose loss made this pod exit with 0 before its work was finished. */
  PodTruth cutShortBy;

  /** Something hid its fate, such as a disruption in the very second that it ended. */
  boolean murky;

  PodTruth(JsonNode pod, JobTruth job, long now) {
    JsonNode metadata = pod.path("metadata");
    JsonNode labels = metadata.path("labels");
    this.job = job;
    name = ApiPaths.nameOf(pod);
    replica = new Replica(Json.text(labels, Labels.ROLE), labels.path(Labels.INDEX).asInt());
    incarnation = PodIncarnation.parse(Json.text(metadata.path("annotations"), Labels.INCARNATION));
    restartPolicy = Json.text(pod.path("spec"), "restartPolicy");
    containers =
        pod.path("spec")
            .path("containers")
            .valueStream()
            .map(each -> Json.text(each, "name"))
            .toList();
    createdAt = now;
    late =
        job.isRetired(this) || job.status.state().isFinal() || job.recordedAt.containsKey(replica);
  }

  void meet(Fate end, long now) {
    if (fate == Fate.NONE && !releasedByOperator) {
      fate = end;
      fateAt = now;
    } else if (end != Fate.FAILED && end != Fate.SUCCEEDED) {
      murky |= now - fateAt < 1000;
      disturbedOnItsWayOut |= fate == Fate.NONE;
    }
  }

  boolean wasDisrupted() {
    return fate == Fate.DISRUPTED || (fate == Fate.FAILED && job.wish.isAuxiliary(replica));
  }

  /** Whether its end is of a sort that can cost the job something. */
  boolean mayCost() {
    return !job.wish.isAuxiliary(replica)
        && (fate == Fate.FAILED
            || fate == Fate.EVICTED_FOR_PRESSURE
            || (job.wish.failsOnDisruption && (fate != Fate.NONE || gone)));
  }

  @Override
  public String toString() {
    return "%s (%s, %s)".formatted(name, incarnation, fate);
  }
}
