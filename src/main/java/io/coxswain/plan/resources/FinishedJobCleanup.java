package io.coxswain.plan.resources;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.ChildKind;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PodStopCheck;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Implements {@code cleanPodPolicy}: stops or deletes what a finished job no longer needs. */
public final class FinishedJobCleanup {
  /** A collector such as Katib's reads its results only after the main container has exited. */
  private static final Duration SIDECAR_GRACE = Duration.ofMinutes(1);

  private final Job job;
  private final AttemptStatus attempt;
  private final CleanPodPolicy policy;
  private final Instant now;

  private FinishedJobCleanup(Job job, Instant now) {
    RecoveryStatus recovery = job.status().recovery();
    this.job = job;
    this.attempt = recovery.attempt();
    this.policy = Collections.max(List.of(job.runPolicy().cleanPodPolicy(), minimumFor(recovery)));
    this.now = now;
  }

  public static ChildChanges plan(Job job, List<ChildResource> children, Instant now) {
    return new FinishedJobCleanup(job, now)
        .plan(
            children.stream()
                .filter(child -> child.owner().equals(job.id().uid()) && !child.isDeleting())
                .toList());
  }

  private static CleanPodPolicy minimumFor(RecoveryStatus recovery) {
    if (recovery.released()) {
      return CleanPodPolicy.RUNNING;
    }
    return recovery.stopped() ? CleanPodPolicy.STOP : CleanPodPolicy.NONE;
  }

  private ChildChanges plan(List<ChildResource> children) {
    List<ChildChanges> changes = new ArrayList<>();
    Set<String> keptPods = new HashSet<>();
    for (ChildResource child : children) {
      if (child instanceof ObservedPod pod) {
        ChildChanges change = planPod(pod);
        changes.add(change);
        if (change.actions().stream().noneMatch(ChildAction.Delete.class::isInstance)) {
          keptPods.add(pod.name());
        }
      }
    }
    boolean keepsPods = policy == CleanPodPolicy.NONE || policy == CleanPodPolicy.STOP;
    for (ChildResource child : children) {
      boolean servesKeptPod =
          (keepsPods && child.kind() == ChildKind.CONFIG_MAP)
              || (child.kind() == ChildKind.SERVICE
                  && (keepsPods || keptPods.contains(child.name())));
      if (child instanceof DependentResource && !servesKeptPod) {
        changes.add(ChildChanges.delete(child));
      }
    }
    return ChildChanges.concat(changes);
  }

  private ChildChanges planPod(ObservedPod pod) {
    boolean hasStopped = PodStopCheck.hasStopped(job, pod);
    // The outcome was stored with every pod that was known then. Any other was created too late.
    boolean createdLate =
        job.status().coxswain() != null && !attempt.launched().contains(pod.replica());
    if (attempt.isRetired(pod) || (createdLate && !hasStopped)) {
      return ChildChanges.delete(pod);
    }
    WrapperState wrapper = pod.wrapper();
    if (policy == CleanPodPolicy.ALL || wrapper == null || !wrapper.holdsNodeIdly()) {
      return applyPolicy(pod, hasStopped);
    }
    boolean isStarting = wrapper.command().unusedRun() == 0 && wrapper.canRunAgain();
    return isStarting && job.status().state() == JobState.SUCCEEDED
        ? startUnlessEnded(pod, wrapper)
        : release(pod, wrapper);
  }

  /** A new pod would still run its program after the job's success, as an Evaluator must. */
  private ChildChanges startUnlessEnded(ObservedPod pod, WrapperState wrapper) {
    ChildChanges byPolicy = applyPolicy(pod, false);
    if (!byPolicy.actions().isEmpty() || pod.stopRequested() || !wrapper.isRunning()) {
      return byPolicy;
    }
    WrapperCommand start = WrapperCommand.start(pod.incarnation().attempt(), 0);
    return byPolicy.and(
        ChildChanges.of(
            new ChildAction.Command(
                pod.name(), pod.uid(), wrapper.command(), start, pod.incarnation())));
  }

  private ChildChanges applyPolicy(ObservedPod pod, boolean hasStopped) {
    // A launcher has the only log of its job, so no policy deletes it once it has ended.
    boolean keepsEnded =
        policy != CleanPodPolicy.ALL || job.workload().dependencies().isLauncher(pod.replica());
    if (policy == CleanPodPolicy.NONE || (keepsEnded && hasStopped)) {
      return ChildChanges.NONE;
    }
    Instant sidecarsDue = finishedAt().plus(SIDECAR_GRACE);
    if (PodStopCheck.runsOnlySidecars(job, pod) && now.isBefore(sidecarsDue)) {
      return ChildChanges.of(new FollowUp.RequeueAt(sidecarsDue));
    }
    return policy == CleanPodPolicy.STOP ? stop(pod) : ChildChanges.delete(pod);
  }

  /**
   * A pod that restarts in place waits for a command, and none will come. So it is ended under
   * every policy. It is kept if a new pod would have ended by itself, or if the policy keeps its
   * logs.
   */
  private ChildChanges release(ObservedPod pod, WrapperState wrapper) {
    if (pod.stopRequested()) {
      return ChildChanges.NONE;
    }
    boolean hasFailed = wrapper.failedInit() != null || wrapper.ends().findAny().isPresent();
    return hasFailed || (pod.hasStarted() && policy != CleanPodPolicy.RUNNING)
        ? ChildChanges.of(new ChildAction.Stop(pod.name(), pod.uid()))
        : ChildChanges.delete(pod);
  }

  private ChildChanges stop(ObservedPod pod) {
    Instant due = pod.stopRequested() ? null : stopTime(pod).orElse(null);
    if (due == null) {
      return ChildChanges.NONE;
    }
    if (now.isBefore(due)) {
      return ChildChanges.of(new FollowUp.RequeueAt(due));
    }
    // A pod in which nothing has run has no logs to keep, and may have no kubelet to stop it.
    return pod.hasStarted()
        ? ChildChanges.of(new ChildAction.Stop(pod.name(), pod.uid()))
        : ChildChanges.delete(pod);
  }

  /**
   * After a success, the other replicas get time to finish writing. A launcher's workers run
   * nothing once it has ended.
   */
  private Optional<Instant> stopTime(ObservedPod pod) {
    if (job.status().state() != JobState.SUCCEEDED
        || PodStopCheck.runsOnlySidecars(job, pod)
        || job.workload().dependencies().servesLauncher(pod.replica())) {
      return Optional.of(now);
    }
    Duration time =
        job.workload()
            .successRule()
            .timeToFinish(pod.replica().role(), job.setting(Setting.FINISH_TIMEOUT));
    return Durations.after(requireNonNullElse(attempt.decidedAt(), finishedAt()), time);
  }

  private Instant finishedAt() {
    return job.status().finishedAt().orElse(Instant.EPOCH);
  }
}
