package io.coxswain.plan.lifecycle;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.SuspensionRecord;
import io.coxswain.plan.context.PlanContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** Implements {@code runPolicy.suspend}. */
public final class Suspension {
  private static final int MAX_HISTORY = 10;

  private Suspension() {}

  /** The job's last suspensions, once it has entered a state. */
  public static List<SuspensionRecord> history(PlanContext context, JobState state) {
    List<SuspensionRecord> stored = context.recovery().suspensions();
    boolean suspended = state == JobState.SUSPENDED;
    if (suspended == (context.job().status().state() == JobState.SUSPENDED)) {
      return stored;
    }
    Instant now = context.now().truncatedTo(ChronoUnit.SECONDS);
    if (!suspended) {
      return stored.stream()
          .map(each -> each.resumeTime() == null ? each.resumedAt(now) : each)
          .toList();
    }
    AttemptStatus attempt = context.storedAttempt();
    return Stream.concat(
            stored.stream().skip(Math.max(0, stored.size() + 1 - MAX_HISTORY)),
            Stream.of(new SuspensionRecord(now, null, attempt.number(), attempt.startTime())))
        .toList();
  }

  /** Ends the attempt at no cost, if it has had pods. That retires them all. */
  public static PlanContext endAttempt(PlanContext context) {
    AttemptStatus attempt = context.attempt();
    boolean justSuspended = context.job().status().state() != JobState.SUSPENDED;
    if (attempt.launched().isEmpty() && !(justSuspended && attempt.startTime() != null)) {
      return context;
    }
    return context.update(
        status -> {
          for (ObservedPod pod : context.livePods()) {
            status.addContainerRestarts(ContainerRestartCount.toStore(context, pod.replica()));
          }
          status.attempt().beginNext(context.workload(), null, false, 0);
        });
  }
}
