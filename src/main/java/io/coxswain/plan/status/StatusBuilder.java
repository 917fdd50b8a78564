package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.lifecycle.ContainerRestartCount;
import io.coxswain.plan.lifecycle.Suspension;
import io.coxswain.plan.reason.LostNodeReason;
import io.coxswain.plan.reason.Reason;
import io.coxswain.plan.resources.PodGroups;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Builds the status that a pass ends with. */
public final class StatusBuilder {
  private static final int MAX_AWAITED_NODES = 10;

  private StatusBuilder() {}

  public static JobStatus build(
      PlanContext context, JobState state, Reason reason, List<FollowUp> followUps) {
    Job job = context.job();
    Instant now = context.now().truncatedTo(ChronoUnit.SECONDS);
    Instant startTime = startTime(context, state, now);
    boolean othersKeepTraining =
        state == JobState.RESTARTING && StateResolver.othersKeepTraining(context);
    List<String> awaitedNodes = state.isFinal() ? List.of() : awaitedNodes(followUps);
    JobStatus status =
        new JobStatus(
            ConditionBuilder.of(job, state, othersKeepTraining, reason.message(), now),
            ReplicaCounts.of(context, state),
            startTime,
            state.isFinal() ? now : null,
            job.status().lastReconcileTime(),
            recoveryStatus(context, state, reason.code(), startTime != null, awaitedNodes),
            Map.of());
    return status.withOwn(job.workload().traits().ownStatus().of(job, status, context.livePods()));
  }

  /** Adds the fields that only report, and the choices that are fixed when the job starts. */
  private static RecoveryStatus recoveryStatus(
      PlanContext context,
      JobState state,
      ReasonCode reason,
      boolean hasStartTime,
      List<String> awaitedNodes) {
    Job job = context.job();
    RecoveryStatus decided = context.recovery();
    boolean started =
        decided.started()
            || state == JobState.RUNNING
            || (job.isRunnable() && decided.attempt().launched().covers(job.workload()));
    return new RecoveryStatus(
        reason,
        decided.replacements() + ContainerRestartCount.total(context),
        decided.retries(),
        decided.replacements(),
        decided.containerRestarts(),
        decided.containerExits(),
        decided.evictions(),
        decided.rejections(),
        started,
        decided.released(),
        decided.stopped(),
        hasStartTime ? Setting.spell(job.setting(Setting.SERVICE)) : decided.service(),
        hasStartTime ? job.spec().recovery() : decided.recovery(),
        hasStartTime ? job.restartMode(decided) : decided.restart(),
        decided.attempt(),
        decided.history(),
        decided.missingNodes(),
        decided.peersStoppedAt(),
        awaitedNodes,
        decided.badNodes(),
        JobWarnings.of(job, decided).stream().map(KubernetesEvent::message).toList(),
        decided.scaleWhile(state),
        decided.progress(),
        state.isFinal() ? job.generation() : 0,
        Suspension.history(context, state),
        decided.podAtFault(),
        decided.result(),
        decided.resultIndex(),
        decided.snapshot());
  }

  /** Time in a gang scheduler's queue does not count towards the job's deadline. */
  private static @Nullable Instant startTime(PlanContext context, JobState state, Instant now) {
    if (state == JobState.SUSPENDED) {
      return context.job().status().startTime();
    }
    boolean admitted =
        !context.attempt().launched().isEmpty()
            || (!state.isFinal() && PodGroups.awaitedAdmission(context).isEmpty());
    return context.startTime().orElse(admitted ? now : null);
  }

  private static List<String> awaitedNodes(List<FollowUp> followUps) {
    Set<String> nodes = new TreeSet<>();
    for (FollowUp followUp : followUps) {
      if (followUp instanceof FollowUp.Pending pending
          && pending.reason() instanceof LostNodeReason lost
          && lost.needsRelease()) {
        nodes.add(lost.pod().node());
      }
    }
    return nodes.stream().limit(MAX_AWAITED_NODES).toList();
  }
}
