package io.coxswain.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.CrdSchemaHint;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the operator must remember about a job, stored as {@code status.coxswain}. Every
 * release reads what earlier ones stored, so fields are only ever added.
 */
public record RecoveryStatus(
    @CrdSchemaHint("The code of the job's present cause, such as DeadlineExceeded.")
        @Nullable ReasonCode reason,
    @CrdSchemaHint("The sum of replacements, gang restarts and container restarts.")
        @JsonInclude(JsonInclude.Include.ALWAYS)
        int restarts,
    @CrdSchemaHint("Failures charged to backoffLimit.") int retries,
    @CrdSchemaHint("Replacements and gang restarts, charged or not.") int replacements,
    @CrdSchemaHint("Container restarts in pods that have since ended or been replaced.")
        int containerRestarts,
    @CrdSchemaHint("Container exits that a kubelet retried. Each was added to the history.")
        int containerExits,
    @CrdSchemaHint("Evictions for node pressure that cost no retry.") int evictions,
    @CrdSchemaHint("Pods that a kubelet rejected or lost in a reboot, and that cost no retry.")
        int rejections,
    @CrdSchemaHint("The job has run, or has had a pod for every replica.") boolean started,
    @CrdSchemaHint(
            "The job could not start, so its live pods are deleted whatever cleanPodPolicy says.")
        boolean released,
    @CrdSchemaHint(
            "A deadline or a stall ended the job, so its live pods are stopped even under None.")
        boolean stopped,
    @CrdSchemaHint("The coxswain.io/service setting, fixed when the job starts.") String service,
    @CrdSchemaHint("Which roles restart together, fixed when the job starts.")
        @Nullable RecoveryPolicy recovery,
    @CrdSchemaHint("Whether they restart in place, fixed when the job starts.")
        @Nullable RestartMode restart,
    @CrdSchemaHint("The current attempt. A gang restart or a suspension begins the next.")
        AttemptStatus attempt,
    @CrdSchemaHint("The last ten restarts, oldest first.") List<Restart> history,
    @CrdSchemaHint(
            "Nodes that the job's pods name and that do not exist, with when that was first seen.")
        Map<String, Instant> missingNodes,
    @CrdSchemaHint("Since when the only pods left of the previous attempt have been on lost nodes.")
        @Nullable Instant peersStoppedAt,
    @CrdSchemaHint(
            "Lost nodes that the job waits for until somebody confirms that they are off. At most"
                + " ten.")
        List<String> awaitedNodes,
    @CrdSchemaHint("Set once a failure has begun on a node.") @Nullable BadNodes badNodes,
    @CrdSchemaHint("Faults in the manifest or the training that do not stop the job.")
        List<String> warnings,
    @CrdSchemaHint("Set once the autoscaler has resized the job.") @Nullable ScaleStatus scale,
    @CrdSchemaHint("Set once a step has been seen in the logs, under coxswain.io/progress.")
        @Nullable ProgressStatus progress,
    @CrdSchemaHint("The metadata.generation with which the job finished.") long finishedGeneration,
    @CrdSchemaHint("The last ten suspensions, oldest first.") List<SuspensionRecord> suspensions,
    @CrdSchemaHint("The pod that made the job fail, if one did.") String podAtFault,
    @CrdSchemaHint("What the replica that decides success wrote to its termination log.")
        String result,
    @CrdSchemaHint("The index of that replica.") int resultIndex,
    @CrdSchemaHint("The spec of the object that the job refers to, as JSON, as it was first read.")
        String snapshot) {

  public static final RecoveryStatus EMPTY =
      new RecoveryStatus(
          null,
          0,
          0,
          0,
          0,
          0,
          0,
          0,
          false,
          false,
          false,
          "",
          null,
          null,
          AttemptStatus.FIRST,
          List.of(),
          Map.of(),
          null,
          List.of(),
          null,
          List.of(),
          null,
          null,
          0,
          List.of(),
          "",
          "",
          0,
          "");

  public RecoveryStatus {
    attempt = requireNonNullElse(attempt, AttemptStatus.FIRST);
  }

  public RecoveryStatus withWarnings(List<String> other) {
    return new RecoveryStatus(
        reason,
        restarts,
        retries,
        replacements,
        containerRestarts,
        containerExits,
        evictions,
        rejections,
        started,
        released,
        stopped,
        service,
        recovery,
        restart,
        attempt,
        history,
        missingNodes,
        peersStoppedAt,
        awaitedNodes,
        badNodes,
        other,
        scale,
        progress,
        finishedGeneration,
        suspensions,
        podAtFault,
        result,
        resultIndex,
        snapshot);
  }

  public List<String> avoidedNodes() {
    return badNodesOrNone().avoided();
  }

  public BadNodes badNodesOrNone() {
    return requireNonNullElse(badNodes, BadNodes.NONE);
  }

  /** Other jobs take the capacity of a suspended job, so it resumes at its minimum size. */
  public @Nullable ScaleStatus scaleWhile(JobState state) {
    return scale != null && state == JobState.SUSPENDED ? scale.withoutSize() : scale;
  }

  public ScaleStatus scaleOrUnset() {
    return requireNonNullElse(scale, ScaleStatus.UNSET);
  }

  /** One replacement, gang restart, or restart of a container by its kubelet. */
  public record Restart(
      Instant time,
      String pod,
      String node,
      @CrdSchemaHint("The code of the cause, such as Preempted.") @Nullable ReasonCode reason,
      String cause,
      @CrdSchemaHint("The attempt in which the pod ended.") int attempt,
      @CrdSchemaHint("Whether it cost a retry.") boolean charged,
      @CrdSchemaHint("Set if the kubelet restarted this container in its pod.") String container,
      @CrdSchemaHint("The failure in short, without its pod, such as KeyError at train.py:43.")
          String error,
      @CrdSchemaHint("How far training had got, under coxswain.io/progress.")
          @Nullable TrainingStep at,
      @CrdSchemaHint("How often the same error had come at the same step just before.") int repeats,
      @CrdSchemaHint("When the attempt in which the pod ended began.")
          @Nullable Instant attemptStartTime) {

    public boolean isByKubelet() {
      return !container.isEmpty();
    }
  }
}
