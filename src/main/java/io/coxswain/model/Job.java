package io.coxswain.model;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RestartMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A job of any kind, as the API server last showed it.
 *
 * @param version its {@code resourceVersion}
 * @param generation its {@code metadata.generation}, which rises with each edit of the spec
 * @param deleting whether it has a {@code deletionTimestamp}
 */
public record Job(
    JobId id,
    long version,
    long generation,
    Instant created,
    boolean deleting,
    JobSpec spec,
    JobStatus status) {

  public Workload workload() {
    return spec.workload();
  }

  public Map<String, String> labels() {
    return spec.labels();
  }

  public RunPolicy runPolicy() {
    return spec.runPolicy();
  }

  public <T> T setting(Setting<T> setting) {
    return spec.settings().get(setting);
  }

  /** Whether the job has a gang, that is, replicas whose loss restarts the whole job. */
  public boolean isGang() {
    return !spec.recovery().gang().isEmpty();
  }

  /** Whether the loss of this replica restarts the whole job. */
  public boolean isInGang(Replica replica) {
    return spec.recovery().includes(replica);
  }

  /** A status can record that the wrapper does not work, which no manifest shows. */
  public RestartMode restartMode(RecoveryStatus recovery) {
    RestartMode stored = recovery.restart();
    return stored == null || stored.fallback().isEmpty() ? spec.restart() : stored;
  }

  /** Whether a replica's pod outlives its attempts. Only the pods of a gang's members can. */
  public boolean restartsInPlace(RecoveryStatus recovery, Replica replica) {
    return isInGang(replica) && restartMode(recovery).isInPlace();
  }

  /** Says what restarts together, why, and whether in place, with no full stop at the end. */
  public String describeRecovery() {
    boolean inPlace = isGang() && restartMode(status.recovery()).isInPlace();
    return spec.recovery().describe(workload()) + (inPlace ? ". The gang restarts in place" : "");
  }

  public boolean sharesService() {
    return setting(Setting.SERVICE) == Setting.Service.SHARED;
  }

  public boolean isValid() {
    return spec.problems().isEmpty();
  }

  /** Whether the job is valid and all that it refers to has been read, so that it can have pods. */
  public boolean isRunnable() {
    return isValid() && spec.awaited() == null;
  }

  public boolean isFinished() {
    return status.state().isFinal();
  }

  /**
   * Whether the operator must leave the job alone, because it is being deleted or another
   * controller manages it. The operator then changes no children, writes no status and applies no
   * TTL.
   */
  public boolean isUnmanaged() {
    return deleting || runPolicy().managedElsewhere();
  }

  public Job withStatus(JobStatus saved, long savedVersion) {
    return new Job(id, savedVersion, generation, created, deleting, spec, saved);
  }

  /**
   * Returns this job with the recovery policy that its pods were created under. Pods are created
   * before the status is written, so after a crash they may be the only record of that choice.
   */
  public Job withRecoveryOf(List<ObservedPod> pods) {
    RecoveryPolicy choice = RecoveryPolicy.of(spec.settings(), workload(), status, pods);
    return new Job(id, version, generation, created, deleting, spec.withRecovery(choice), status);
  }
}
