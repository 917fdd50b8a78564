package io.coxswain.plan.context;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Everything that a policy may read. It is immutable: a policy that changes the recovery status
 * returns a new context, made by {@link #update}.
 *
 * @param job has the status as it is stored
 * @param recovery the stored recovery status, with the changes that this pass has made so far
 */
public record PlanContext(
    Job job, ObservedState observed, Instant now, RecoveryStatus recovery, ChildIndex children) {

  /** The context that a pass starts from, with its recovery status up to date with the pods. */
  public static PlanContext of(Job job, ObservedState observed, Instant now) {
    ChildIndex children = new ChildIndex(job.id(), observed.children());
    return ObservationRecorder.record(
        new PlanContext(
            job.withRecoveryOf(children.podsAndOrphans()),
            observed,
            now.truncatedTo(ChronoUnit.MILLIS),
            job.status().recovery(),
            children));
  }

  /** A copy of this context with changes to its recovery status. */
  public PlanContext update(Consumer<RecoveryStatusBuilder> changes) {
    RecoveryStatusBuilder builder = new RecoveryStatusBuilder(recovery);
    changes.accept(builder);
    return withRecovery(builder.build());
  }

  public PlanContext withRecovery(RecoveryStatus next) {
    return new PlanContext(job, observed, now, next, children);
  }

  public Workload workload() {
    return job.workload();
  }

  public AttemptStatus attempt() {
    return recovery.attempt();
  }

  /** The attempt as the API server has it, without the changes of this pass. */
  public AttemptStatus storedAttempt() {
    return job.status().recovery().attempt();
  }

  public boolean hasPassed(Instant time) {
    return !now.isBefore(time);
  }

  public boolean hasHadPods() {
    return recovery.started() || attempt().number() > 0 || !attempt().launched().isEmpty();
  }

  /** Whether the replicas that decide success have succeeded. Others may still be running. */
  public boolean hasTrainingEnded() {
    return attempt().decidedAt() != null;
  }

  /** When the job started or was last resumed. It is empty while the job is suspended. */
  public Optional<Instant> startTime() {
    return job.status().state() == JobState.SUSPENDED
        ? Optional.empty()
        : Optional.ofNullable(job.status().startTime());
  }

  /** Empty if an edit has removed the replica's role. */
  public Optional<Role> roleOf(Replica replica) {
    return workload().role(replica.role());
  }

  /** Whether a replica takes part in training, unlike an Evaluator or a dashboard. */
  public boolean trains(Replica replica) {
    return workload().dependencies().trains(replica);
  }

  /** A replica's current pod. It may have gone since the last pass. */
  public Optional<ObservedPod> podOf(Replica replica) {
    return children.newestPodOf(replica).filter(pod -> !attempt().isRetired(pod));
  }

  /** Whether a replica's current pod has got past its init containers. */
  public boolean hasRun(Replica replica) {
    return podOf(replica).filter(ObservedPod::hasRun).isPresent();
  }

  /** The pods that are not retired, including those that have gone since the last pass. */
  public List<ObservedPod> currentPods() {
    return podsWhere(pod -> !attempt().isRetired(pod));
  }

  /** The current pods that exist, and whose replicas are not recorded as ended. */
  public List<ObservedPod> livePods() {
    return podsWhere(
        pod -> !pod.gone() && !attempt().isRetired(pod) && !attempt().hasEnded(pod.replica()));
  }

  /** The retired pods that still exist. */
  public List<ObservedPod> retiredPods() {
    return podsWhere(pod -> !pod.gone() && attempt().isRetired(pod));
  }

  private List<ObservedPod> podsWhere(Predicate<ObservedPod> condition) {
    return children.pods().stream().filter(condition).toList();
  }
}
