package io.coxswain.job;

import java.time.Instant;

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
    Spec spec,
    Status status) {

  public Workload workload() {
    return spec.workload();
  }

  public RunPolicy runPolicy() {
    return spec.runPolicy();
  }

  public <T> T setting(Setting<T> setting) {
    return spec.settings().get(setting);
  }

  public boolean isGang() {
    return setting(Setting.RECOVERY) == Setting.Recovery.GANG;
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
  public boolean isOffLimits() {
    return deleting || runPolicy().managedElsewhere();
  }

  public Job withStatus(Status saved, long savedVersion) {
    return new Job(id, savedVersion, generation, created, deleting, spec, saved);
  }
}
