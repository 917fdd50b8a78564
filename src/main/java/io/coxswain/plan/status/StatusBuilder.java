package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.Labels;
import io.coxswain.model.Role;
import io.coxswain.model.Setting;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.JobStatus.Counts;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.recovery.BackoffLimitPolicy;
import io.coxswain.plan.resources.PodGroups;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The status that a pass ends with, and the events that its changes call for. */
public final class StatusBuilder {
  private static final int WARNINGS_KEPT = 10;

  private StatusBuilder() {}

  public static JobStatus status(PlanContext context, JobState state, String cause) {
    Job job = context.job();
    RecoveryStatusBuilder journal = context.journal();
    Instant now = context.now().truncatedTo(ChronoUnit.SECONDS);
    if (state == JobState.RUNNING || (job.isValid() && journal.launched().covers(job.workload()))) {
      journal.noteStarted();
    }
    Instant startTime = startTime(context, state, now);
    String service =
        startTime == null
            ? job.status().recovery().service()
            : Setting.spell(job.setting(Setting.SERVICE));
    List<String> warnings =
        job.spec().warnings().stream().map(KubernetesEvent::message).limit(WARNINGS_KEPT).toList();
    JobStatus status =
        new JobStatus(
            ConditionBuilder.of(
                job,
                state,
                state == JobState.RESTARTING && StateResolver.trainsOn(context),
                cause,
                now),
            counts(context, state),
            startTime,
            state.isFinal() ? now : null,
            job.status().lastReconcileTime(),
            journal.toLedger(
                BackoffLimitPolicy.ofLivePods(context),
                service,
                startTime == null ? job.status().recovery().recovery() : job.spec().recovery(),
                state.isFinal() ? List.of() : context.awaitedNodes(),
                warnings,
                scale(job, state)),
            Map.of());
    return status.withOwn(
        job.workload().traits().ownStatus().of(job, status, context.children().livePods()));
  }

  /** What a job had grown into goes to others while it is suspended, so it resumes at its least. */
  private static @Nullable ScaleStatus scale(Job job, JobState state) {
    ScaleStatus scale = job.status().recovery().scale();
    return scale != null && state == JobState.SUSPENDED ? scale.withoutSize() : scale;
  }

  /** Events follow from what is stored, so none is repeated by a later pass or another process. */
  public static List<KubernetesEvent> notices(Job job, JobStatus status) {
    List<KubernetesEvent> notices = new ArrayList<>();
    for (KubernetesEvent warning : job.spec().warnings()) {
      if (status.recovery().warnings().contains(warning.message())
          && !job.status().recovery().warnings().contains(warning.message())) {
        notices.add(warning);
      }
    }
    String kind = job.id().kind().name();
    JobState before = job.status().state();
    JobState after = status.state();
    if (before == JobState.SUSPENDED && after != JobState.SUSPENDED) {
      notices.add(KubernetesEvent.normal(kind + "Resumed", "The job was resumed"));
    }
    if (before != after && (after.isFinal() || after == JobState.SUSPENDED)) {
      notices.add(
          new KubernetesEvent(after == JobState.FAILED, kind + after.condition(), status.cause()));
    } else if (!job.isValid() && !status.cause().equals(job.status().cause())) {
      notices.add(KubernetesEvent.warning("InvalidSpec", status.cause()));
    }
    return notices;
  }

  private static @Nullable Instant startTime(PlanContext context, JobState state, Instant now) {
    if (state == JobState.SUSPENDED) {
      return context.job().status().startTime();
    }
    boolean admitted =
        !context.journal().launched().isEmpty() || (!state.isFinal() && PodGroups.admits(context));
    return context.startTime().orElse(admitted ? now : null);
  }

  private static Map<String, Counts> counts(PlanContext context, JobState state) {
    RecoveryStatusBuilder journal = context.journal();
    Map<String, Integer> active = new HashMap<>();
    for (ObservedPod pod : context.children().pods()) {
      // A retired pod holds its resources until it is gone, and Kueue waits for that.
      if (StateResolver.isRunning(pod)
          && (journal.isRetired(pod) || !journal.hasEnded(pod.replica()))
          && !isPastGracePeriod(context, pod)) {
        active.merge(pod.replica().role(), 1, Integer::sum);
      }
    }
    Map<String, Counts> counts = new TreeMap<>();
    for (Role role : context.job().workload().roles()) {
      int running = active.getOrDefault(role.key(), 0);
      int succeeded = journal.succeeded().count(role);
      int failed = journal.failed().count(role);
      String selector =
          context.job().spec().scalable() ? Labels.selector(context.job().id(), role) : "";
      counts.put(
          role.name(),
          new Counts(state == JobState.SUCCEEDED ? 0 : running, succeeded, failed, selector, null));
    }
    return counts;
  }

  /** The kubelet of a dead node never confirms that a pod has stopped. */
  private static boolean isPastGracePeriod(PlanContext context, ObservedPod pod) {
    return pod.deletion() != null && context.reached(pod.deletion().deadline());
  }
}
