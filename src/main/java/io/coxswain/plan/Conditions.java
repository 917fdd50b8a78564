package io.coxswain.plan;

import static java.util.Comparator.comparingInt;

import io.coxswain.job.Condition;
import io.coxswain.job.Job;
import io.coxswain.job.State;
import io.coxswain.job.Words;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Kubeflow's conditions for a state. The list always ends with the present state, since that entry
 * is what {@code kubectl get} shows.
 */
final class Conditions {
  private static final int LONGEST_MESSAGE = 4096;

  private final String kind;
  private final boolean trainsOn;
  private final Instant now;
  private final Map<String, Condition> byType = new LinkedHashMap<>();

  private Conditions(Job job, boolean trainsOn, Instant now) {
    this.trainsOn = trainsOn;
    this.kind = job.id().kind().name();
    this.now = now;
    job.status().conditions().forEach(condition -> byType.put(condition.type(), condition));
  }

  /**
   * The conditions of a job in a state.
   *
   * @param trainsOn other replicas train while one restarts. Running then stays true, because Kueue
   *     evicts a job that is without it for long
   */
  static List<Condition> of(Job job, State state, boolean trainsOn, String cause, Instant now) {
    return new Conditions(job, trainsOn, now).enter(state, Words.head(cause, LONGEST_MESSAGE));
  }

  private List<Condition> enter(State state, String cause) {
    if (state != State.RESTARTING) {
      byType.remove(State.RESTARTING.condition());
    }
    if (state != State.SUSPENDED && holds(State.SUSPENDED)) {
      set(State.SUSPENDED, "False", "Resumed", "The job was resumed");
    }
    leaveRunningFor(state);
    if (state != State.PENDING) {
      set(State.PENDING, "True", State.PENDING.condition(), "The job was created");
    }
    set(state, "True", state.condition(), cause);
    return byType.values().stream()
        .sorted(comparingInt(each -> each.is(state) ? 1 : each.is(State.PENDING) ? -1 : 0))
        .toList();
  }

  private void leaveRunningFor(State state) {
    Condition running = byType.get(State.RUNNING.condition());
    if (running == null) {
      return;
    }
    if (state == State.RESTARTING && trainsOn && running.holds()) {
      set(State.RUNNING, "True", State.RUNNING.condition(), "The other replicas train on");
    } else if (state == State.RESTARTING) {
      byType.remove(running.type());
    } else if (state == State.SUSPENDED && running.holds()) {
      set(State.RUNNING, "False", State.SUSPENDED.condition(), "The job was suspended");
    } else if (state.isFinal() && running.holds()) {
      byType.put(
          running.type(),
          new Condition(
              running.type(),
              "False",
              running.reason(),
              "The job has ended",
              running.lastUpdateTime(),
              running.lastTransitionTime()));
    }
  }

  private boolean holds(State state) {
    Condition condition = byType.get(state.condition());
    return condition != null && condition.holds();
  }

  private void set(State state, String status, String reason, String message) {
    Condition old = byType.get(state.condition());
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
        new Condition(state.condition(), status, kind + reason, message, now, transition));
  }
}
