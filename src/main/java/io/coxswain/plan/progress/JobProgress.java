package io.coxswain.plan.progress;

import static java.util.Comparator.comparing;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.ObservedLogs;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.settings.Setting;
import io.coxswain.plan.context.PlanContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Picks the step of a job from those that its pods have logged. */
public final class JobProgress {
  /** A pod whose step changed within this time of the latest change still speaks for its job. */
  private static final Duration IN_STEP = Duration.ofMinutes(1);

  private JobProgress() {}

  public static boolean isFollowed(PlanContext context) {
    return context.job().setting(Setting.PROGRESS).isEnabled();
  }

  /** Whether a replica is the lead, or is known to log steps. */
  public static boolean mayBeLoggedBy(PlanContext context, Replica replica) {
    return context.workload().isLead(replica)
        || context.podOf(replica).flatMap(pod -> of(context, pod)).isPresent();
  }

  /** How far the current attempt has got. */
  static Optional<ProgressReading> of(PlanContext context) {
    return sourceAmong(context, context.currentPods()).flatMap(pod -> of(context, pod));
  }

  /** How far the attempt had got when the run that has just ended did. */
  public static Optional<ProgressReading> atEnd(PlanContext context) {
    if (!isFollowed(context)) {
      return Optional.empty();
    }
    List<ObservedPod> read =
        context.currentPods().stream().filter(pod -> atEnd(context, pod).isPresent()).toList();
    return sourceAmong(context, read).flatMap(pod -> of(context, pod));
  }

  /** How far a pod's current run had got then. */
  public static Optional<ProgressReading> atEnd(PlanContext context, ObservedPod pod) {
    return context
        .roleOf(pod.replica())
        .flatMap(role -> pod.state().container(role.template().mainContainer()))
        .flatMap(main -> atEnd(context, pod, pod.runOf(main)));
  }

  /**
   * How far one run had got then. It is empty unless {@link LastStepWait} has had that log read,
   * because an older reading would make a job that advances seem to stand still.
   */
  public static Optional<ProgressReading> atEnd(PlanContext context, ObservedPod pod, int run) {
    ObservedLogs logs = context.observed().logs();
    LogActivity activity = logs.activity().get(pod.uid());
    Instant since = logs.lastStepRead() == null ? Instant.EPOCH : logs.lastStepRead().requestedAt();
    return activity != null
            && activity.run() == run
            && !activity.failed()
            && !activity.readAt().isBefore(since)
        ? of(context, pod)
        : Optional.empty();
  }

  /** How far one pod has got, by its own log. */
  static Optional<ProgressReading> of(PlanContext context, ObservedPod pod) {
    return Optional.ofNullable(context.observed().logs().activity().get(pod.uid()))
        .filter(activity -> isOfThisAttempt(activity, pod))
        .map(LogActivity::progress)
        .filter(unused -> isFollowed(context) && context.trains(pod.replica()));
  }

  /** What was last read from a pod that restarts in place may be from an earlier attempt. */
  private static boolean isOfThisAttempt(LogActivity activity, ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    return wrapper == null || wrapper.command().run() == activity.run();
  }

  /**
   * The pod whose steps stand for the job's. Ranks can be a step apart, so the same one is chosen
   * each time while it keeps up. Otherwise two attempts that ended at one step could seem not to.
   */
  static Optional<ObservedPod> sourceAmong(PlanContext context, List<ObservedPod> pods) {
    if (!isFollowed(context)) {
      return Optional.empty();
    }
    Map<ObservedPod, Instant> changes = new HashMap<>();
    pods.forEach(
        pod -> of(context, pod).ifPresent(reading -> changes.put(pod, reading.changedAt())));
    Instant cutoff =
        changes.values().stream()
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH)
            .minus(IN_STEP);
    return changes.entrySet().stream()
        .filter(change -> change.getValue().isAfter(cutoff))
        .map(Map.Entry::getKey)
        .min(
            comparing((ObservedPod pod) -> !context.workload().isLead(pod.replica()))
                .thenComparing(ObservedPod::name));
  }
}
