package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;

import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.ProgramError;
import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.progress.JobProgress;
import io.coxswain.plan.progress.RunningLog;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.Reason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code stall-timeout}. The sign of life is a step that changes or, until a job has
 * logged its first step, any line.
 *
 * <p>One recent sign proves that the job is alive. So logs are read only when the newest known sign
 * is too old, and the pod that gave it is asked first. A healthy job thus costs about one request
 * in each period. A stall is declared only after every log of {@link RunningLog#sampleOf} has been
 * read.
 */
public final class StallDetector {
  private static final int READS_AT_ONCE = 4;

  /** The least time for which a reading counts, so that all logs can be read within it. */
  private static final Duration MIN_READING_LIFETIME = Duration.ofMinutes(1);

  private static final Duration MIN_RETRY_DELAY = Duration.ofSeconds(5);

  private final PlanContext context;
  private final Duration timeout;
  private final Instant lastPodChange;

  /** Whether the sign of life is a step. */
  private final boolean bySteps;

  /** The one most likely to have a recent sign of life comes first. */
  private final List<RunningLog> logs;

  private StallDetector(PlanContext context, Duration timeout) {
    this.context = context;
    this.timeout = timeout;
    this.lastPodChange = lastPodChange(context);
    List<RunningLog> sample = RunningLog.sampleOf(context);
    this.bySteps =
        sample.stream().anyMatch(log -> log.progress() != null) || storedStep().isPresent();
    this.logs =
        sample.stream()
            .filter(log -> !bySteps || context.trains(log.pod().replica()))
            .sorted(
                comparing(RunningLog::isUnreadable)
                    .thenComparing(this::lastSign, Comparator.reverseOrder()))
            .toList();
  }

  /**
   * Once training has ended, silence is expected, and {@code finish-timeout} bounds the wait. It is
   * also expected of workers whose launcher does not run.
   */
  public static Duration timeout(PlanContext context) {
    return context.hasTrainingEnded() || LauncherPolicy.areWorkersIdle(context)
        ? Durations.NEVER
        : context.job().setting(Setting.STALL_TIMEOUT);
  }

  /** The stall, as a retryable failure of the pod that gave the last sign of life. */
  public static PolicyResult<ReplicaResult> detect(PlanContext context) {
    Duration timeout = timeout(context);
    return timeout.equals(Durations.NEVER) || !context.job().isValid()
        ? PolicyResult.none()
        : new StallDetector(context, timeout).detect();
  }

  /** Whether a result of {@link #detect} has no answer yet because logs are being read. */
  public static boolean isReadingLogs(PolicyResult<ReplicaResult> result) {
    return FollowUp.select(result.followUps(), FollowUp.ReadLog.class).findAny().isPresent();
  }

  /** When a pod or a container last started or ended. That shows life, as a logged line does. */
  public static Instant lastPodChange(PlanContext context) {
    List<ObservedPod> pods = context.currentPods();
    return latest(
        Stream.of(
                context.recovery().history().stream().map(Restart::time),
                pods.stream().map(ObservedPod::created),
                pods.stream()
                    .flatMap(pod -> pod.state().containers().stream())
                    .flatMap(container -> Stream.ofNullable(lastChange(container))))
            .flatMap(times -> times));
  }

  private PolicyResult<ReplicaResult> detect() {
    if (logs.isEmpty()) {
      return PolicyResult.none();
    }
    Instant due =
        latest(
                Stream.concat(
                    Stream.of(lastPodChange, followedSince()), logs.stream().map(this::lastSign)))
            .plus(timeout);
    if (!context.hasPassed(due)) {
      return PolicyResult.waitingUntil(due);
    }
    // A log that cannot be read proves nothing. After a delay all logs are read again, that one
    // last.
    Instant retryAt = Instant.EPOCH;
    List<FollowUp> unreadable = new ArrayList<>();
    for (RunningLog log : logs) {
      LogActivity activity = log.activity();
      if (activity != null && activity.failed() && !activity.readAt().isBefore(due)) {
        unreadable.add(
            new FollowUp.Pending(
                new PendingReason.LogUnreadable(log.pod().name(), activity.error())));
        retryAt =
            latest(
                Stream.of(
                    retryAt,
                    activity.readAt().plus(Durations.max(timeout.dividedBy(2), MIN_RETRY_DELAY))));
      }
    }
    // While one pod kept logging the others were not read, so an old reading proves nothing either.
    Instant oldestValid = context.now().minus(Durations.max(timeout, MIN_READING_LIFETIME));
    return confirm(latest(Stream.of(due, retryAt, oldestValid))).after(unreadable);
  }

  /** Declares the stall once every log has been read since a time. */
  private PolicyResult<ReplicaResult> confirm(Instant since) {
    if (!context.hasPassed(since)) {
      return PolicyResult.waitingUntil(since);
    }
    List<RunningLog> unread = logs.stream().filter(log -> log.readAt().isBefore(since)).toList();
    if (!unread.isEmpty()) {
      int reads = unread.size() == logs.size() ? 1 : READS_AT_ONCE;
      return PolicyResult.waiting(unread.stream().limit(reads).map(RunningLog::read).toList());
    }
    RunningLog last = logs.get(0);
    Reason reason =
        Optional.ofNullable(last.progress())
            .map(ProgressReading::position)
            .or(this::storedStep)
            .<Reason>map(step -> new PodEndReason.StalledAtStep(last.pod().name(), step, timeout))
            .orElseGet(
                () ->
                    new PodEndReason.Stalled(
                        last.pod().name(),
                        logs.size(),
                        context.livePods().stream().filter(ObservedPod::isRunning).count(),
                        timeout));
    return PolicyResult.of(
        new ReplicaResult(
            Verdict.RETRYABLE,
            last.pod(),
            context.now(),
            reason,
            new ReplicaResult.Failure(
                new ProgramError(ReasonCode.STALLED, "a stall"), null, false)));
  }

  private Instant lastSign(RunningLog log) {
    return bySteps ? log.lastStep() : log.lastLine();
  }

  /**
   * A first read shows only the end of a log, which other lines may fill. So a step counts as
   * unchanged only for as long as this operator has followed the job's logs.
   */
  private Instant followedSince() {
    return logs.stream()
        .flatMap(log -> Stream.ofNullable(bySteps ? log.activity() : null))
        .map(LogActivity::firstReadAt)
        .min(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  /** An operator that takes over a hung job may find no step in the end of its logs. */
  private Optional<TrainingStep> storedStep() {
    return Optional.ofNullable(context.recovery().progress())
        .filter(
            progress -> JobProgress.isFollowed(context) && progress.time().isAfter(lastPodChange))
        .map(ProgressStatus::position);
  }

  private static @Nullable Instant lastChange(Container container) {
    return container.ended() == null ? container.started() : container.ended().time();
  }

  private static Instant latest(Stream<Instant> times) {
    return times.max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
  }
}
