package io.coxswain.cache;

import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.status.JobResult;
import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import io.coxswain.text.MessageText;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Decodes a pod's status. Messages from containers and kubelets are truncated to one short line,
 * except that of a container that succeeded, which may be the job's result.
 */
final class PodStateDecoder {
  static final List<String> FIELDS =
      Stream.concat(
              Stream.of("phase", "reason", "message", "conditions"),
              Stream.of("initContainerStatuses.", "containerStatuses.")
                  .flatMap(
                      list ->
                          Stream.of("name", "restartCount", "state", "lastState")
                              .map(field -> list + field)))
          .toList();

  private static final int MAX_MESSAGE_LENGTH = 1024;

  private PodStateDecoder() {}

  static PodState read(JsonNode status) {
    JsonNode unscheduled = condition(status, "PodScheduled", "False");
    JsonNode disruption = condition(status, "DisruptionTarget", "True");
    PodState state =
        new PodState(
            phase(Json.text(status, "phase")),
            condition(status, "Ready", "True") != null,
            Json.text(status, "reason").isEmpty() ? null : diagnostic(status),
            disruption == null ? null : diagnostic(disruption),
            unscheduled == null ? null : diagnostic(unscheduled),
            containers(status.path("initContainerStatuses")),
            containers(status.path("containerStatuses")));
    // All pods that have no status yet share one instance.
    return state.equals(PodState.NEW) ? PodState.NEW : state;
  }

  private static Phase phase(String phase) {
    return switch (phase) {
      case "Running", "Unknown" -> Phase.RUNNING;
      case "Succeeded" -> Phase.SUCCEEDED;
      case "Failed" -> Phase.FAILED;
      default -> Phase.PENDING;
    };
  }

  private static @Nullable JsonNode condition(JsonNode status, String type, String value) {
    for (JsonNode condition : status.path("conditions")) {
      if (Json.text(condition, "type").equals(type)
          && Json.text(condition, "status").equals(value)) {
        return condition;
      }
    }
    return null;
  }

  private static Diagnostic diagnostic(JsonNode source) {
    return new Diagnostic(
        reason(source),
        MessageText.head(Json.text(source, "message"), MAX_MESSAGE_LENGTH),
        time(source, "lastTransitionTime"));
  }

  private static List<Container> containers(JsonNode statuses) {
    return statuses.isEmpty()
        ? List.of()
        : statuses.valueStream().map(PodStateDecoder::container).toList();
  }

  private static Container container(JsonNode status) {
    JsonNode state = status.path("state");
    return new Container(
        Json.text(status, "name").intern(),
        status.path("restartCount").asInt(0),
        state.hasNonNull("waiting") ? diagnostic(state.path("waiting")) : null,
        state.hasNonNull("running"),
        time(state.path(state.hasNonNull("running") ? "running" : "terminated"), "startedAt"),
        termination(state.path("terminated")),
        termination(status.path("lastState").path("terminated")));
  }

  private static @Nullable Termination termination(JsonNode terminated) {
    if (!terminated.isObject()) {
      return null;
    }
    int code = terminated.path("exitCode").asInt(0);
    String message = Json.text(terminated, "message");
    return new Termination(
        code,
        reason(terminated),
        code == 0 && !message.isEmpty()
            ? LogSanitizer.tail(message, JobResult.MAX_BYTES)
            : MessageText.tail(message, MAX_MESSAGE_LENGTH),
        time(terminated, "startedAt"),
        time(terminated, "finishedAt"));
  }

  private static String reason(JsonNode source) {
    return MessageText.head(Json.text(source, "reason"), 128).intern();
  }

  /** A container runtime reports an unknown time as the epoch, so that is read as no time. */
  private static @Nullable Instant time(JsonNode parent, String field) {
    Instant time = Json.time(parent, field);
    return time == null || time.getEpochSecond() <= 0 ? null : time;
  }
}
