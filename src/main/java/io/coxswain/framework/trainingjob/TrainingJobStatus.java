package io.coxswain.framework.trainingjob;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.Job;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The fields of {@code status} that only a TrainingJob has. They are derived from the status that
 * all kinds share.
 */
record TrainingJobStatus(
    @CrdSchemaHint("creating, running, scaling, succeeded or failed. Empty while suspended.")
        String phase,
    @CrdSchemaHint("Why the job is in that phase.") String reason,
    @CrdSchemaHint("How each role stands.") @JsonProperty("replica_statuses")
        List<RoleStatus> roles,
    @CrdSchemaHint("What the autoscaler did.") @JsonProperty("scale_records")
        @Nullable ScaleRecords scaleRecords) {

  private static final String CREATING = "creating";
  private static final String STARTING = "starting";
  private static final String RUNNING = "running";
  private static final String SCALING = "scaling";
  private static final String SUCCEEDED = "succeeded";
  private static final String FAILED = "failed";

  record RoleStatus(
      @CrdSchemaHint("master, pserver or trainer.") @JsonProperty("training_resource_type")
          String role,
      @CrdSchemaHint("starting, running, succeeded or failed.") String state,
      @CrdSchemaHint("How many replicas are in each state.") @JsonProperty("resource_states")
          Map<String, Integer> counts) {

    int size() {
      return counts.values().stream().mapToInt(Integer::intValue).sum();
    }
  }

  record ScaleRecords(
      @CrdSchemaHint("The last ten changes, oldest first.") @JsonProperty("ScaleRecords")
          List<ScaleRecord> records) {}

  record ScaleRecord(
      Instant scaleTimestamp,
      @CrdSchemaHint("Trainers added, or taken away if negative.") int additional,
      @CrdSchemaHint("Unknown while the job is scaling to this size, then True.") String status,
      String reason) {}

  static Map<String, JsonNode> of(Job job, JobStatus next, List<ObservedPod> live) {
    List<RoleStatus> roles =
        job.workload().roles().stream().map(role -> roleStatus(role, next, live)).toList();
    String phase = phase(job, next, roles);
    JsonNode fields =
        Json.MAPPER.valueToTree(
            new TrainingJobStatus(phase, next.cause(), roles, records(next, phase)));
    Map<String, JsonNode> own = new TreeMap<>();
    fields.forEachEntry(own::put);
    return own;
  }

  private static String phase(Job job, JobStatus next, List<RoleStatus> roles) {
    if (next.state().isFinal()) {
      return next.state() == JobState.SUCCEEDED ? SUCCEEDED : FAILED;
    }
    if (next.state() == JobState.SUSPENDED) {
      return "";
    }
    RoleStatus trainers = roles.get(roles.size() - 1);
    boolean trainersTerminating =
        countsOf(next, trainers.role()).active() > trainers.counts().getOrDefault(RUNNING, 0);
    if (!trainersTerminating && roles.stream().noneMatch(role -> role.state().equals(STARTING))) {
      return RUNNING;
    }
    TrainingJobStatus stored =
        Json.read(Json.object().setAll(job.status().own()), TrainingJobStatus.class);
    boolean resized =
        stored.roles().stream()
            .anyMatch(
                role -> role.role().equals(trainers.role()) && role.size() != trainers.size());
    // A job that has run never falls back to creating, and replacing a pod is not scaling.
    return switch (stored.phase()) {
      case RUNNING -> resized ? SCALING : RUNNING;
      case SCALING -> SCALING;
      default -> CREATING;
    };
  }

  private static RoleStatus roleStatus(Role role, JobStatus next, List<ObservedPod> live) {
    JobStatus.Counts stored = countsOf(next, role.name());
    Map<String, Integer> counts = new TreeMap<>();
    counts.put(SUCCEEDED, stored.succeeded());
    counts.put(FAILED, stored.failed());
    String state =
        switch (next.state()) {
          case SUCCEEDED -> SUCCEEDED;
          case FAILED -> stored.failed() > 0 ? FAILED : "";
          case SUSPENDED -> "";
          case PENDING, RUNNING, RESTARTING -> {
            int running = (int) live.stream().filter(pod -> isRunningReplica(role, pod)).count();
            int starting = role.replicas() - running - stored.succeeded() - stored.failed();
            counts.put(RUNNING, running);
            counts.put(STARTING, starting);
            yield starting > 0 ? STARTING : RUNNING;
          }
        };
    counts.values().removeIf(count -> count <= 0);
    return new RoleStatus(role.name(), state, counts);
  }

  private static boolean isRunningReplica(Role role, ObservedPod pod) {
    return pod.replica().role().equals(role.key())
        && pod.replica().index() < role.replicas()
        && pod.state().phase() == PodState.Phase.RUNNING
        && (role.key().equals(TrainingJobFramework.TRAINER) || pod.state().ready());
  }

  private static JobStatus.Counts countsOf(JobStatus status, String role) {
    return requireNonNull(status.replicaStatuses().get(role));
  }

  private static @Nullable ScaleRecords records(JobStatus next, String phase) {
    List<ScaleStatus.Change> history = next.recovery().scaleOrUnset().history();
    List<ScaleRecord> records = new ArrayList<>();
    for (ScaleStatus.Change change : history) {
      boolean underWay = phase.equals(SCALING) && records.size() == history.size() - 1;
      records.add(
          new ScaleRecord(
              change.time(),
              change.to() - change.from(),
              underWay ? "Unknown" : "True",
              change.reason()));
    }
    return records.isEmpty() ? null : new ScaleRecords(records);
  }
}
