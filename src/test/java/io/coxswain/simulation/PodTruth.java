package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.text.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Records what really happened to one pod of a job. */
final class PodTruth {
  /** What ended a pod first. It stays NONE if that was the operator. */
  enum EndCause {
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

  EndCause endCause = EndCause.NONE;
  long endedAt;
  int exitCode;
  int restarts;
  String node = "";
  String startedAt;
  String silentSince;
  boolean running;
  boolean ended;
  boolean releasedByOperator;
  boolean disruptedWhileStopping;
  boolean scaledAway;
  boolean gone;
  long firstRanAt = Long.MAX_VALUE;
  long stoppedAt = Long.MAX_VALUE;

  /** The peer whose loss made this pod exit with 0 before its work was finished. */
  PodTruth cutShortBy;

  /** Something hid why it ended, such as a disruption in the same second. */
  boolean ambiguous;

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

  void recordEnd(EndCause end, long now) {
    if (endCause == EndCause.NONE && !releasedByOperator) {
      endCause = end;
      endedAt = now;
    } else if (end != EndCause.FAILED && end != EndCause.SUCCEEDED) {
      ambiguous |= now - endedAt < 1000;
      disruptedWhileStopping |= endCause == EndCause.NONE;
    }
  }

  boolean wasDisrupted() {
    return endCause == EndCause.DISRUPTED
        || (endCause == EndCause.FAILED && job.params.isAuxiliary(replica));
  }

  /** Returns whether the way it ended can cost the job a retry or fail it. */
  boolean mayCost() {
    return !job.params.isAuxiliary(replica)
        && (endCause == EndCause.FAILED
            || endCause == EndCause.EVICTED_FOR_PRESSURE
            || (job.params.failsOnDisruption && (endCause != EndCause.NONE || gone)));
  }

  @Override
  public String toString() {
    return "%s (%s, %s)".formatted(name, incarnation, endCause);
  }
}
