package io.coxswain.model;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryPolicy;
import java.time.Instant;
import java.util.List;

/**
 * A job of any kind, as the API server last showed it.
 *
 * @param version its resourceVersion
 * @param generation rises with each edit of its spec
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

  public RunPolicy runPolicy() {
    return spec.runPolicy();
  }

  public <T> T setting(Setting<T> setting) {
    return spec.settings().get(setting);
  }

  /** Whether the loss of some replica restarts the whole job. */
  public boolean isGang() {
    return !spec.recovery().gang().isEmpty();
  }

  /** Whether the loss of this replica restarts the whole job. */
  public boolean isInGang(Replica replica) {
    return spec.recovery().includes(replica);
  }

  public boolean sharesService() {
    return setting(Setting.SERVICE) == Setting.Service.SHARED;
  }

  public boolean isValid() {
    return spec.problems().isEmpty();
  }

  public boolean isFinished() {
    return status.state().isFinal();
  }

  /** Whether the operator must keep its hands off: no children, no status, no expiry. */
  public boolean isUnmanaged() {
    return deleting || runPolicy().managedElsewhere();
  }

  public Job withStatus(JobStatus saved, long savedVersion) {
    return new Job(id, savedVersion, generation, created, deleting, spec, saved);
  }

  /**
   * Pods are created before the status is written, so they may be all that shows how a job began.
   */
  public Job withRecoveryOf(List<ObservedPod> pods) {
    RecoveryPolicy choice = RecoveryPolicy.of(spec.settings(), workload(), status, pods);
    return new Job(id, version, generation, created, deleting, spec.withRecovery(choice), status);
  }
}
