package io.coxswain.plan.resources;

import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.Job;
import io.coxswain.model.Setting;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.Plan;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.status.StateResolver;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a finished job no longer needs, by {@code cleanPodPolicy}. */
public final class CleanPodPolicyActions {
  /** A collector such as Katib's reads its results only after the main container has exited. */
  private static final Duration SIDECAR_GRACE = Duration.ofMinutes(1);

  private final Job job;
  private final RecoveryStatusBuilder journal;
  private final CleanPodPolicy policy;
  private final Instant now;
  private @Nullable Instant wakeAt;

  private CleanPodPolicyActions(Job job, Instant now) {
    RecoveryStatus recovery = job.status().recovery();
    this.job = job;
    this.journal = new RecoveryStatusBuilder(recovery);
    this.policy = Collections.max(List.of(job.runPolicy().cleanPodPolicy(), leastFor(recovery)));
    this.now = now;
  }

  public static Plan of(Job job, List<ChildResource> children, Instant now) {
    CleanPodPolicyActions cleanUp = new CleanPodPolicyActions(job, now);
    List<ChildAction> actions = cleanUp.actions(children);
    return Plan.only(job.status(), actions, cleanUp.wakeAt);
  }

  private static CleanPodPolicy leastFor(RecoveryStatus recovery) {
    if (recovery.released()) {
      return CleanPodPolicy.RUNNING;
    }
    return recovery.stopped() ? CleanPodPolicy.STOP : CleanPodPolicy.NONE;
  }

  private List<ChildAction> actions(List<ChildResource> children) {
    List<ChildResource> own =
        children.stream()
            .filter(child -> child.owner().equals(job.id().uid()) && !child.isDeleting())
            .toList();
    List<ChildAction> actions = new ArrayList<>();
    Set<String> keptPods = new HashSet<>();
    for (ChildResource child : own) {
      if (child instanceof ObservedPod pod) {
        Optional<ChildAction> action = actionFor(pod);
        action.ifPresent(actions::add);
        if (action.filter(ChildAction.Delete.class::isInstance).isEmpty()) {
          keptPods.add(pod.name());
        }
      }
    }
    boolean keepsServices = policy == CleanPodPolicy.NONE || policy == CleanPodPolicy.STOP;
    for (ChildResource child : own) {
      boolean goes =
          switch (child.kind()) {
            case POD -> false;
            case SERVICE -> !keepsServices && !keptPods.contains(child.name());
            case VOLCANO_GROUP, PLUGIN_GROUP, AUTOSCALER -> true;
          };
      if (goes) {
        actions.add(ChildAction.Delete.of(child));
      }
    }
    return actions;
  }

  private Optional<ChildAction> actionFor(ObservedPod pod) {
    // The outcome was stored with every pod then known. Any other is a create that landed late.
    boolean late = job.status().coxswain() != null && !journal.launched().contains(pod.replica());
    Optional<ChildAction> delete = Optional.of(ChildAction.Delete.of(pod));
    if (journal.isRetired(pod) || (late && !StateResolver.hasStopped(job, pod))) {
      return delete;
    }
    if (policy == CleanPodPolicy.NONE
        || (policy != CleanPodPolicy.ALL && StateResolver.hasStopped(job, pod))
        || (runsOnlySidecars(pod) && !reached(finishedAt().plus(SIDECAR_GRACE)))) {
      return Optional.empty();
    }
    if (policy != CleanPodPolicy.STOP) {
      return delete;
    }
    if (pod.stopRequested() || !isDueToStop(pod)) {
      return Optional.empty();
    }
    // A pod in which nothing has run has no logs to keep, and may have no kubelet to stop it.
    return StateResolver.hasStarted(pod)
        ? Optional.of(new ChildAction.Stop(pod.name(), pod.uid()))
        : delete;
  }

  /**
   * After a success the others may still be writing, and an Evaluator has the last model to score.
   */
  private boolean isDueToStop(ObservedPod pod) {
    if (job.status().state() != JobState.SUCCEEDED || runsOnlySidecars(pod)) {
      return true;
    }
    return !job.workload().dependencies().evaluators().contains(pod.replica().role())
        && Durations.after(
                journal.decidedAt().orElse(finishedAt()), job.setting(Setting.FINISH_TIMEOUT))
            .filter(this::reached)
            .isPresent();
  }

  /** Whether the containers of the template have ended, and ones that were injected have not. */
  private boolean runsOnlySidecars(ObservedPod pod) {
    return !StateResolver.hasStopped(job, pod)
        && job.workload().role(pod.replica().role()).stream()
            .anyMatch(
                role ->
                    role.template().containers().stream()
                        .allMatch(
                            name ->
                                pod.state()
                                    .container(name)
                                    .filter(each -> StateResolver.staysDown(job, pod, each))
                                    .isPresent()));
  }

  private Instant finishedAt() {
    return job.status().finishedAt().orElse(Instant.EPOCH);
  }

  private boolean reached(Instant time) {
    if (now.isBefore(time) && (wakeAt == null || time.isBefore(wakeAt))) {
      wakeAt = time;
    }
    return !now.isBefore(time);
  }
}
