package io.coxswain.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the operator must remember about a job, stored as {@code status.coxswain}. Every release
 * reads what earlier ones stored, so fields are only ever added.
 */
public record Ledger(
    @Schema("Replacements, gang restarts and containers restarted in place, added up.")
        @JsonInclude(JsonInclude.Include.ALWAYS)
        int restarts,
    @Schema("Failures charged to backoffLimit.") int retries,
    @Schema("Replacements and gang restarts, charged or not.") int replacements,
    @Schema("Restarts in place of containers whose pods are done with.") int containerRestarts,
    @Schema("Evictions for node pressure that cost no retry.") int evictions,
    @Schema("Pods that a kubelet turned away or lost in a reboot, and that cost no retry.")
        int rejections,
    @Schema("The job has run, or has had a pod for every replica.") boolean started,
    @Schema("The job could not start, so its live pods go whatever cleanPodPolicy says.")
        boolean released,
    @Schema("A deadline or a stall ended the job, so its live pods are stopped even under None.")
        boolean stopped,
    @Schema("The coxswain.io/service setting, fixed when the job starts.") String service,
    @Schema("Which roles restart together, fixed when the job starts.")
        @Nullable RecoveryChoice recovery,
    @Schema("The present attempt. A gang restart or a suspension begins the next.") Attempt attempt,
    @Schema("The last ten restarts, oldest first.") List<Restart> history,
    @Schema("Since when the nodes that the job's pods name have not existed.")
        Map<String, Instant> missingNodes,
    @Schema("Since when the gang has run nowhere but on lost nodes.")
        @Nullable Instant peersStoppedAt,
    @Schema(
            "Lost nodes that the job waits for until somebody confirms that they are off. At most"
                + " ten.")
        List<String> awaitedNodes,
    @Schema("Faults in the manifest that do not stop the job.") List<String> warnings,
    @Schema("Set once the autoscaler has resized the job.") @Nullable Scale scale) {

  public static final Ledger EMPTY =
      new Ledger(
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
          Attempt.FIRST,
          List.of(),
          Map.of(),
          null,
          List.of(),
          List.of(),
          null);

  public Ledger {
    attempt = requireNonNullElse(attempt, Attempt.FIRST);
  }

  public Scale scaleOrUnset() {
    return requireNonNullElse(scale, Scale.UNSET);
  }

  /** One replacement or gang restart. */
  public record Restart(
      Instant time,
      String pod,
      String node,
      String cause,
      @Schema("The attempt in which the pod ended.") int attempt,
      @Schema("Whether it cost a retry.") boolean charged) {}
}
