package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The fields of {@code status} that a TrainJob's clients read. */
record TrainJobStatus(
    @CrdSchemaHint(value = "Suspended, Complete or Failed. A job that runs has none.", key = "type")
        List<Condition> conditions,
    @CrdSchemaHint(value = "How each group of the runtime stands.", key = "name")
        List<GroupStatus> jobsStatus,
    @CrdSchemaHint(value = "Written by Kubeflow Trainer only.", of = Object.class)
        @Nullable JsonNode trainerStatus) {

  record Condition(
      @CrdSchemaHint(value = "Suspended, Complete or Failed.", required = true) String type,
      @CrdSchemaHint(value = "True or False.", required = true) String status,
      String reason,
      String message,
      @Nullable Instant lastTransitionTime,
      long observedGeneration) {}

  /** Counts the Jobs that JobSet would make of a group, and not their pods. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  record GroupStatus(
      @CrdSchemaHint(value = "The group's name.", required = true) String name,
      @CrdSchemaHint("Jobs that have not succeeded, and whose pods are all Ready or done.")
          int ready,
      int succeeded,
      int failed,
      @CrdSchemaHint("Jobs that have a pod which is pending, running or stopping.") int active,
      int suspended) {}

  /** Returns the field {@code jobsStatus}. */
  static Map<String, JsonNode> of(List<JobGroup> groups, JobStatus next, List<ObservedPod> live) {
    Map<String, List<ObservedPod>> byRole =
        live.stream().collect(groupingBy(pod -> pod.replica().role()));
    List<GroupStatus> all = groups.stream().map(group -> statusOf(group, next, byRole)).toList();
    return all.isEmpty() ? Map.of() : Map.of("jobsStatus", Json.MAPPER.valueToTree(all));
  }

  private static GroupStatus statusOf(
      JobGroup group, JobStatus next, Map<String, List<ObservedPod>> byRole) {
    int ready = 0;
    int succeeded = 0;
    int failed = 0;
    int active = 0;
    int suspended = 0;
    for (int index = 0; index < group.jobs(); index++) {
      JobStatus.Counts counts = requireNonNull(next.replicaStatuses().get(group.roleName(index)));
      List<ObservedPod> pods = byRole.getOrDefault(group.roleKey(index), List.of());
      if (counts.succeeded() == group.pods()) {
        succeeded++;
      } else if (next.state().isFinal()) {
        failed += next.state() == JobState.FAILED && counts.failed() > 0 ? 1 : 0;
      } else {
        ready +=
            counts.succeeded() + pods.stream().filter(pod -> pod.state().ready()).count()
                    >= group.pods()
                ? 1
                : 0;
        active += counts.active() > 0 || !pods.isEmpty() ? 1 : 0;
        suspended += next.state() == JobState.SUSPENDED ? 1 : 0;
      }
    }
    return new GroupStatus(group.name(), ready, succeeded, failed, active, suspended);
  }
}
