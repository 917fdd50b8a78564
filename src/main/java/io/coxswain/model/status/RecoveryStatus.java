package io.coxswain.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.CrdField;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the operator must remember about a job, stored as {@code status.coxswain}. Every
 * release reads what earlier ones stored, so fields are only ever added.
 */
public record RecoveryStatus(
    @CrdField("The code of the job's present cause, such as DeadlineExceeded.")
        @Nullable ReasonCode reason,
    @CrdField("The sum of replacements, gang restarts and container restarts.")
        @JsonInclude(JsonInclude.Include.ALWAYS)
        int restarts,
    @CrdField("Failures charged to backoffLimit.") int retries,
    @CrdField("Replacements and gang restarts, charged or not.") int replacements,
    @CrdField("Container restarts in pods that have since ended or been replaced.")
        int containerRestarts,
    @CrdField("Evictions for node pressure that cost no retry.") int evictions,
    @CrdField("Pods that a kubelet rejected or lost in a reboot, and that cost no retry.")
        int rejections,
    @CrdField("The job has run, or has had a pod for every replica.") boolean started,
    @CrdField("The job could not start, so its live pods are deleted whatever cleanPodPolicy says.")
        boolean released,
    @CrdField("A deadline or a stall ended the job, so its live pods are stopped even under None.")
        boolean stopped,
    @CrdField("The coxswain.io/service setting, fixed when the job starts.") String service,
    @CrdField("Which roles restart together, fixed when the job starts.")
        @Nullable RecoveryPolicy recovery,
    @CrdField("The current attempt. A gang restart or a suspension begins the next.")
        AttemptStatus attempt,
    @CrdField("The last ten restarts, oldest first.") List<Restart> history,
    @CrdField(
            "Nodes that the job's pods name and that do not exist, with when that was first seen.")
        Map<String, Instant> missingNodes,
    @CrdField("Since when the only pods left of the previous attempt have been on lost nodes.")
        @Nullable Instant peersStoppedAt,
    @CrdField(
            "Lost nodes that the job waits for until somebody confirms that they are off. At most"
                + " ten.")
        List<String> awaitedNodes,
    @CrdField("Faults in the manifest that do not stop the job.") List<String> warnings,
    @CrdField("Set once the autoscaler has resized the job.") @Nullable ScaleStatus scale) {

  public static final RecoveryStatus EMPTY =
      new RecoveryStatus(
          null,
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
          AttemptStatus.FIRST,
          List.of(),
          Map.of(),
          null,
          List.of(),
          List.of(),
          null);

  public RecoveryStatus {
    attempt = requireNonNullElse(attempt, AttemptStatus.FIRST);
  }

  public ScaleStatus scaleOrUnset() {
    return requireNonNullElse(scale, ScaleStatus.UNSET);
  }

  /** One replacement or gang restart. */
  public record Restart(
      Instant time,
      String pod,
      String node,
      @CrdField("The code of the cause, such as Preempted.") @Nullable ReasonCode reason,
      String cause,
      @CrdField("The attempt in which the pod ended.") int attempt,
      @CrdField("Whether it cost a retry.") boolean charged) {}
}
