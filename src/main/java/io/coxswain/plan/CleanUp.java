package io.coxswain.plan;

import io.coxswain.job.Child;
import io.coxswain.job.CleanPodPolicy;
import io.coxswain.job.Durations;
import io.coxswain.job.Job;
import io.coxswain.job.Ledger;
import io.coxswain.job.Pod;
import io.coxswain.job.Setting;
import io.coxswain.job.State;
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
final class CleanUp {
  /** A collector such as Katib's reads its results only after the main container has exited. */
  private static final Duration SIDECAR_GRACE = Duration.ofMinutes(1);

  private final Job job;
  private final Journal journal;
  private final CleanPodPolicy policy;
  private final Instant now;
  private @Nullable Instant wakeAt;

  private CleanUp(Job job, Instant now) {
    Ledger ledger = job.status().ledger();
    this.job = job;
    this.journal = new Journal(ledger);
    this.policy = Collections.max(List.of(job.runPolicy().cleanPodPolicy(), leastFor(ledger)));
    this.now = now;
  }

  static Plan of(Job job, List<Child> children, Instant now) {
    CleanUp cleanUp = new CleanUp(job, now);
    List<Action> actions = cleanUp.actions(children);
    return Plan.only(job.status(), actions, cleanUp.wakeAt);
  }

  private static CleanPodPolicy leastFor(Ledger ledger) {
    if (ledger.released()) {
      return CleanPodPolicy.RUNNING;
    }
    return ledger.stopped() ? CleanPodPolicy.STOP : CleanPodPolicy.NONE;
  }

  private List<Action> actions(List<Child> children) {
    List<Child> own =
        children.stream()
            .filter(child -> child.owner().equals(job.id().uid()) && !child.isDeleting())
            .toList();
    List<Action> actions = new ArrayList<>();
    Set<String> keptPods = new HashSet<>();
    for (Child child : own) {
      if (child instanceof Pod pod) {
        Optional<Action> action = actionFor(pod);
        action.ifPresent(actions::add);
        if (action.filter(Action.Delete.class::isInstance).isEmpty()) {
          keptPods.add(pod.name());
        }
      }
    }
    boolean keepsServices = policy == CleanPodPolicy.NONE || policy == CleanPodPolicy.STOP;
    for (Child child : own) {
      boolean goes =
          switch (child.kind()) {
            case POD -> false;
            case SERVICE -> !keepsServices && !keptPods.contains(child.name());
            case VOLCANO_GROUP, PLUGIN_GROUP, AUTOSCALER -> true;
          };
      if (goes) {
        actions.add(Action.Delete.of(child));
      }
    }
    return actions;
  }

  private Optional<Action> actionFor(Pod pod) {
    // The outcome was stored with every pod then known. Any other is a create that landed late.
    boolean late = job.status().coxswain() != null && !journal.launched().contains(pod.replica());
    Optional<Action> delete = Optional.of(Action.Delete.of(pod));
    if (journal.isRetired(pod) || (late && !Progress.hasStopped(job, pod))) {
      return delete;
    }
    if (policy == CleanPodPolicy.NONE
        || (policy != CleanPodPolicy.ALL && Progress.hasStopped(job, pod))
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
    return Progress.hasStarted(pod) ? Optional.of(new Action.Stop(pod.name(), pod.uid())) : delete;
  }

  /**
   * After a success the others may still be writing, and an Evaluator has the last model to score.
   */
  private boolean isDueToStop(Pod pod) {
    if (job.status().state() != State.SUCCEEDED || runsOnlySidecars(pod)) {
      return true;
    }
    return !job.workload().rules().evaluators().contains(pod.replica().role())
        && Durations.after(
                journal.decidedAt().orElse(finishedAt()), job.setting(Setting.FINISH_TIMEOUT))
            .filter(this::reached)
            .isPresent();
  }

  /** Whether the containers of the template have ended, and ones that were injected have not. */
  private boolean runsOnlySidecars(Pod pod) {
    return !Progress.hasStopped(job, pod)
        && job.workload().role(pod.replica().role()).stream()
            .anyMatch(
                role ->
                    role.template().containers().stream()
                        .allMatch(
                            name ->
                                pod.state()
                                    .container(name)
                                    .filter(each -> Progress.staysDown(job, pod, each))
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
