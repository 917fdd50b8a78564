package io.coxswain.simulation;

import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.Labels;
import io.coxswain.simulation.SimulatedApiServer.Call;
import io.coxswain.text.Json;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Removes one safeguard from the operator, to show that the invariant checks would notice. */
enum Sabotage {
  NONE,
  /** A status write that was planned on an old version overwrites the new. */
  STATUS_WITHOUT_VERSION,
  /** A delete hits whatever has the name by then. */
  DELETE_WITHOUT_UID,
  /** The operator cannot see that a pod was evicted or deleted. */
  DISRUPTIONS_HIDDEN,
  /** The operator replaces each replica alone, whatever the job needs. */
  NO_GANG,
  /** The operator does not wait for the other replicas once the deciding ones have succeeded. */
  NO_FINISH_TIMEOUT,
  /** The stored status loses its count of retries. */
  RETRIES_FORGOTTEN,
  /** The operator cannot see which replicas the status says are done. */
  SUCCESSES_FORGOTTEN,
  /** A pod that is still stopping is taken to be gone. */
  STOPPING_TAKEN_FOR_GONE,
  /** A program that has been told to stop in place is taken to have stopped. */
  NO_BARRIER,
  /** The operator's clock is half a minute ahead. */
  FAST_CLOCK,
  /** The operator gets no watch event when a Service is deleted. */
  DELETIONS_MISSED,
  /** Every failed container's log looks empty. */
  LOGS_HIDDEN,
  /** The operator does not follow a job's steps. */
  STEPS_IGNORED,
  /** The operator cannot see which of a kubelet's restarts the status already has. */
  CONTAINER_EXITS_FORGOTTEN,
  /** The operator cannot see which of a launcher's workers it has replaced. */
  LOST_WORKERS_FORGOTTEN,
  /** A new attempt forgets that the initializer has succeeded. */
  INITIALIZER_FORGOTTEN,
  /** A job follows its runtime's edits. */
  RUNTIME_FOLLOWED,
  /** The operator cannot see that a key or a claim belongs to an earlier job. */
  OWNERS_HIDDEN,
  /** The message about a Secret whose create got no answer quotes its key. */
  KEY_QUOTED,
  /** A TrainJob shows the conditions that other kinds have. */
  CONDITIONS_PUBLISHED;

  void alter(Call call) {
    if (this == STATUS_WITHOUT_VERSION && call.method().equals("PUT")) {
      call.body().withObjectProperty("metadata").remove("resourceVersion");
    } else if (this == RETRIES_FORGOTTEN && call.method().equals("PUT")) {
      call.body().withObject("/status/coxswain").remove("retries");
    } else if (this == DELETE_WITHOUT_UID && call.method().equals("DELETE")) {
      call.body().withObjectProperty("preconditions").removeAll();
    } else if (this == CONDITIONS_PUBLISHED && call.body().at("/status/coxswain").has("job")) {
      call.body()
          .withObject("/status")
          .set("conditions", call.body().at("/status/coxswain/job/conditions"));
    } else if (this == INITIALIZER_FORGOTTEN
        && call.body().at("/status/coxswain/attempt") instanceof ObjectNode attempt
        && attempt.path("launched").isEmpty()) {
      attempt.remove("succeeded");
    }
  }

  ApiResponse shownResponse(Call call, ApiResponse response) {
    if (this == OWNERS_HIDDEN
        && response.ok()
        && List.of(SimulatedEtcd.SECRETS, SimulatedEtcd.CLAIMS).contains(call.resource())) {
      JsonNode object = response.json().deepCopy();
      object.withObject("/metadata").remove("ownerReferences");
      return ApiResponse.of(200, Json.write(object));
    }
    return this == KEY_QUOTED
            && response.code() == ApiResponse.NO_ANSWER
            && call.body().has("stringData")
        ? ApiResponse.of(403, call.body().at("/stringData/ssh-privatekey").asString())
        : response;
  }

  ObjectNode shown(String resource, ObjectNode object, SimulatedEtcd store) {
    if (this == RUNTIME_FOLLOWED && object.at("/status/coxswain").has("snapshot")) {
      JsonNode reference = object.at("/spec/runtimeRef");
      ObjectNode runtime =
          store.get(
              Json.text(reference, "kind").toLowerCase(Locale.ROOT) + "s",
              Json.text(reference, "name"));
      ObjectNode copy = object.deepCopy();
      if (runtime != null) {
        copy.withObject("/status/coxswain").put("snapshot", Json.write(runtime.get("spec")));
      }
      return copy;
    }
    if (this == LOST_WORKERS_FORGOTTEN && resource.equals("mpijobs") && object.has("status")) {
      ObjectNode copy = object.deepCopy();
      copy.at("/status/coxswain/history").forEach(restart -> ((ObjectNode) restart).remove("pod"));
      return copy;
    }
    if (this == DISRUPTIONS_HIDDEN && resource.equals(SimulatedEtcd.PODS)) {
      ObjectNode copy = object.deepCopy();
      copy.withObjectProperty("metadata").remove("deletionTimestamp");
      copy.withObjectProperty("status").remove("conditions");
      return copy;
    }
    if (this == NO_BARRIER
        && Json.text(object.at("/metadata/annotations"), Labels.WRAPPER_COMMAND)
            .startsWith("stop")) {
      ObjectNode copy = object.deepCopy();
      copy.at("/status/containerStatuses")
          .forEach(
              container -> {
                if (container.at("/lastState/terminated").isMissingNode()) {
                  ((ObjectNode) container)
                      .putObject("state")
                      .putObject("terminated")
                      .put("exitCode", 250);
                }
              });
      return copy;
    }
    if ((this == NO_GANG || this == NO_FINISH_TIMEOUT) && resource.endsWith("jobs")) {
      ObjectNode copy = object.deepCopy();
      copy.withObject("/metadata/annotations")
          .put(
              this == NO_GANG ? "coxswain.io/recovery" : "coxswain.io/finish-timeout",
              this == NO_GANG ? "replica" : "0s");
      return copy;
    }
    if (this == SUCCESSES_FORGOTTEN && object.at("/status/coxswain/attempt").has("succeeded")) {
      ObjectNode copy = object.deepCopy();
      copy.withObject("/status/coxswain/attempt").remove(List.of("succeeded", "launched"));
      return copy;
    }
    if (this == STEPS_IGNORED && resource.endsWith("jobs")) {
      ObjectNode copy = object.deepCopy();
      copy.withObject("/metadata/annotations").remove("coxswain.io/progress");
      return copy;
    }
    if (this == CONTAINER_EXITS_FORGOTTEN
        && object.at("/status/coxswain/attempt").has("replaced")) {
      ObjectNode copy = object.deepCopy();
      copy.at("/status/coxswain/attempt/replaced")
          .forEach(replica -> ((ObjectNode) replica).remove("exitsSeen"));
      return copy;
    }
    return object;
  }

  ApiResponse shownLog(ApiResponse log) {
    return this == LOGS_HIDDEN ? ApiResponse.of(200, "") : log;
  }

  boolean takesForGone(SimulatedEtcd.Change change) {
    return this == STOPPING_TAKEN_FOR_GONE && SimulatedEtcd.isDeleting(change.object());
  }

  boolean drops(SimulatedEtcd.Change change) {
    return this == DELETIONS_MISSED
        && change.resource().equals(SimulatedEtcd.SERVICES)
        && change.type() == SimulatedEtcd.Type.DELETED;
  }

  Clock clock(Clock real) {
    return this == FAST_CLOCK ? Clock.offset(real, Duration.ofSeconds(30)) : real;
  }
}
