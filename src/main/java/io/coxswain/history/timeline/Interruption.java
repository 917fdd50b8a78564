package io.coxswain.history.timeline;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.TrainingStep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A restart, or a failure that ends the job or is about to.
 *
 * @param number its place among the job's interruptions, counted from 0
 * @param pod empty if no pod is at fault
 * @param reason a reason code, or empty. It is text, so that a later release's codes survive
 * @param stalledSince the last sign of life, if the job had hung before this
 * @param step how far training had got
 */
public record Interruption(
    int number,
    Type type,
    Instant time,
    int attempt,
    String pod,
    String node,
    String reason,
    String cause,
    @Nullable Instant stalledSince,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long step) {

  /** A job hangs for a while before it is stopped for one of these reasons. */
  private static final Set<String> HANGS =
      Set.of(
          ReasonCode.STALLED.toString(),
          ReasonCode.COLLECTIVE_TIMEOUT.toString(),
          ReasonCode.NODE_LOST.toString());

  /** The names are stored. */
  public enum Type {
    /** The operator replaced a pod, or restarted the gang. */
    REPLACEMENT,
    /** A kubelet restarted a container. */
    CONTAINER_RESTART,
    FAILURE
  }

  /** Returns those that a job's status shows: its last ten restarts, and any final failure. */
  static List<Interruption> of(JobStatus status) {
    RecoveryStatus recovery = status.recovery();
    List<Interruption> found = new ArrayList<>();
    int number = restartsOf(recovery) - recovery.history().size();
    for (RecoveryStatus.Restart restart : recovery.history()) {
      TrainingStep at = restart.at();
      found.add(
          new Interruption(
              number++,
              restart.isByKubelet() ? Type.CONTAINER_RESTART : Type.REPLACEMENT,
              restart.time(),
              restart.attempt(),
              restart.pod(),
              restart.node(),
              textOf(restart.reason()),
              restart.cause(),
              null,
              at == null ? null : Long.valueOf(at.step())));
    }
    failureOf(status, number).ifPresent(found::add);
    return found;
  }

  /** Counts every restart that was ever added to the status's list. */
  static int restartsOf(RecoveryStatus recovery) {
    return Math.max(recovery.history().size(), recovery.replacements() + recovery.containerExits());
  }

  static String textOf(@Nullable ReasonCode reason) {
    return reason == null ? "" : reason.toString();
  }

  boolean isStall() {
    return reason.equals(ReasonCode.STALLED.toString());
  }

  boolean followsHang() {
    return HANGS.contains(reason);
  }

  Interruption withStalledSince(@Nullable Instant since) {
    return new Interruption(number, type, time, attempt, pod, node, reason, cause, since, step);
  }

  /** A status can correct a restart's cause, so the newer version wins. */
  Interruption replacedBy(Interruption newer) {
    return newer.followsHang()
        ? newer.withStalledSince(Times.earliestKnown(stalledSince, newer.stalledSince))
        : newer;
  }

  private static Optional<Interruption> failureOf(JobStatus status, int number) {
    RecoveryStatus recovery = status.recovery();
    int attempt = recovery.attempt().number();
    AttemptStatus.HeldFailure held = recovery.attempt().held();
    if (held != null && status.state() != JobState.SUCCEEDED) {
      return Optional.of(
          new Interruption(
              number,
              Type.FAILURE,
              held.failedAt(),
              attempt,
              held.pod(),
              held.node(),
              textOf(held.reason()),
              held.cause(),
              null,
              null));
    }
    boolean stalled = recovery.stopped() && recovery.reason() != ReasonCode.DEADLINE_EXCEEDED;
    return status
        .finishedAt()
        .filter(time -> status.state() == JobState.FAILED)
        .map(
            time ->
                new Interruption(
                    number,
                    Type.FAILURE,
                    time,
                    attempt,
                    recovery.podAtFault(),
                    "",
                    textOf(stalled ? ReasonCode.STALLED : recovery.reason()),
                    status.cause(),
                    null,
                    null));
  }
}
