package io.coxswain.plan.status;

import static java.util.Comparator.comparingInt;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobCondition;
import io.coxswain.model.status.JobState;
import io.coxswain.text.MessageText;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds Kubeflow's conditions for a state. The list always ends with the current state, because
 * that entry is what {@code kubectl get} shows.
 */
final class ConditionBuilder {
  private static final int MAX_MESSAGE_BYTES = 4096;

  private final String kind;
  private final boolean othersKeepTraining;
  private final Instant now;
  private final Map<String, JobCondition> byType = new LinkedHashMap<>();

  private ConditionBuilder(Job job, boolean othersKeepTraining, Instant now) {
    this.othersKeepTraining = othersKeepTraining;
    this.kind = job.id().kind().name();
    this.now = now;
    job.status().conditions().forEach(condition -> byType.put(condition.type(), condition));
  }

  /**
   * The conditions of a job in a state.
   *
   * @param othersKeepTraining other replicas train while one restarts. Running then stays true,
   *     because Kueue evicts a job that lacks it for too long
   */
  static List<JobCondition> of(
      Job job, JobState state, boolean othersKeepTraining, String cause, Instant now) {
    return new ConditionBuilder(job, othersKeepTraining, now)
        .enter(state, MessageText.head(cause, MAX_MESSAGE_BYTES));
  }

  private List<JobCondition> enter(JobState state, String cause) {
    if (state != JobState.RESTARTING) {
      byType.remove(JobState.RESTARTING.condition());
    }
    if (state != JobState.SUSPENDED && isTrue(JobState.SUSPENDED)) {
      set(JobState.SUSPENDED, "False", "Resumed", "The job was resumed");
    }
    leaveRunningFor(state);
    if (state != JobState.PENDING) {
      set(JobState.PENDING, "True", JobState.PENDING.condition(), "The job was created");
    }
    set(state, "True", state.condition(), cause);
    return byType.values().stream()
        .sorted(comparingInt(each -> each.is(state) ? 1 : each.is(JobState.PENDING) ? -1 : 0))
        .toList();
  }

  private void leaveRunningFor(JobState state) {
    JobCondition running = byType.get(JobState.RUNNING.condition());
    if (running == null) {
      return;
    }
    if (state == JobState.RESTARTING && othersKeepTraining && running.isTrue()) {
      set(JobState.RUNNING, "True", JobState.RUNNING.condition(), "The other replicas train on");
    } else if (state == JobState.RESTARTING) {
      byType.remove(running.type());
    } else if (state == JobState.SUSPENDED && running.isTrue()) {
      set(JobState.RUNNING, "False", JobState.SUSPENDED.condition(), "The job was suspended");
    } else if (state.isFinal() && running.isTrue()) {
      byType.put(
          running.type(),
          new JobCondition(
              running.type(),
              "False",
              running.reason(),
              "The job has ended",
              running.lastUpdateTime(),
              running.lastTransitionTime()));
    }
  }

  private boolean isTrue(JobState state) {
    JobCondition condition = byType.get(state.condition());
    return condition != null && condition.isTrue();
  }

  private void set(JobState state, String status, String reason, String message) {
    JobCondition old = byType.get(state.condition());
    boolean sameStatus = old != null && old.status().equals(status);
    if (old != null
        && sameStatus
        && old.reason().equals(kind + reason)
        && old.message().equals(message)) {
      return;
    }
    Instant transition = old != null && sameStatus ? old.lastTransitionTime() : now;
    byType.remove(state.condition());
    byType.put(
        state.condition(),
        new JobCondition(state.condition(), status, kind + reason, message, now, transition));
  }
}
