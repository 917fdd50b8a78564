package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Setting;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.LogRequest;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code stall-timeout}: finds out whether no running pod has logged for too long.
 *
 * <p>One recent line proves that the job is alive. So logs are read only when the newest known line
 * is too old, and the pod that wrote it is asked first. A healthy job thus costs about one request
 * in each period. A stall is declared only after every running pod's log has been read.
 */
public final class StallDetector {
  private static final int READS_AT_ONCE = 4;

  /** The least time for which a reading counts, so that all pods of a job can be read within it. */
  private static final Duration MIN_READING_LIFETIME = Duration.ofMinutes(1);

  private static final Duration MIN_RETRY_DELAY = Duration.ofSeconds(5);

  /** The log of a running main container, with what was found when it was last read. */
  private record PodLog(ObservedPod pod, String container, @Nullable LogActivity activity) {
    Instant lastLine() {
      return requireNonNullElse(activity == null ? null : activity.lastLine(), Instant.EPOCH);
    }

    boolean isUnreadable() {
      return activity != null && activity.failed();
    }

    boolean wasReadSince(Instant time) {
      return activity != null && !activity.readAt().isBefore(time);
    }

    FollowUp read() {
      return new FollowUp.ReadLog(new LogRequest(pod.name(), pod.uid(), container));
    }
  }

  private StallDetector() {}

  /** Once training has ended, silence is expected, and {@code finish-timeout} bounds the wait. */
  public static Duration timeout(PlanContext context) {
    return context.hasTrainingEnded()
        ? Durations.NEVER
        : context.job().setting(Setting.STALL_TIMEOUT);
  }

  /** The stall, as a retryable failure of the pod that logged last. */
  public static PolicyResult<ReplicaResult> detect(PlanContext context) {
    Duration timeout = timeout(context);
    List<PodLog> logs =
        timeout.equals(Durations.NEVER) || !context.job().isValid() ? List.of() : logsOf(context);
    if (logs.isEmpty()) {
      return PolicyResult.none();
    }
    Instant due =
        latest(
                Stream.concat(
                    Stream.of(lastPodChange(context)), logs.stream().map(PodLog::lastLine)))
            .plus(timeout);
    if (!context.hasPassed(due)) {
      return PolicyResult.waitingUntil(due);
    }
    // A log that cannot be read proves nothing. After a delay all logs are read again, that one
    // last.
    Instant retryAt = Instant.EPOCH;
    List<FollowUp> unreadable = new ArrayList<>();
    for (PodLog log : logs) {
      LogActivity activity = log.activity();
      if (activity != null && activity.failed() && log.wasReadSince(due)) {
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
    return confirm(context, logs, latest(Stream.of(due, retryAt, oldestValid))).after(unreadable);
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

  /** Declares the stall once every log has been read since a time. */
  private static PolicyResult<ReplicaResult> confirm(
      PlanContext context, List<PodLog> logs, Instant since) {
    if (!context.hasPassed(since)) {
      return PolicyResult.waitingUntil(since);
    }
    List<PodLog> unread = logs.stream().filter(log -> !log.wasReadSince(since)).toList();
    if (!unread.isEmpty()) {
      int reads = unread.size() == logs.size() ? 1 : READS_AT_ONCE;
      return PolicyResult.waiting(unread.stream().limit(reads).map(PodLog::read).toList());
    }
    ObservedPod pod = logs.get(0).pod();
    return PolicyResult.of(
        new ReplicaResult(
            Verdict.RETRYABLE,
            pod,
            context.now(),
            new PodEndReason.Stalled(pod.name(), timeout(context))));
  }

  /** The logs of the running pods. The one most likely to have a recent line comes first. */
  private static List<PodLog> logsOf(PlanContext context) {
    List<PodLog> logs = new ArrayList<>();
    for (ObservedPod pod : context.livePods()) {
      context
          .roleOf(pod.replica())
          .flatMap(role -> pod.state().container(role.template().mainContainer()))
          .filter(Container::running)
          .ifPresent(
              main ->
                  logs.add(new PodLog(pod, main.name(), context.observed().logs().get(pod.uid()))));
    }
    logs.sort(
        comparing(PodLog::isUnreadable)
            .thenComparing(PodLog::lastLine, Comparator.reverseOrder())
            .thenComparing(log -> !context.workload().isLead(log.pod().replica())));
    return logs;
  }

  private static @Nullable Instant lastChange(Container container) {
    return container.ended() == null ? container.started() : container.ended().time();
  }

  private static Instant latest(Stream<Instant> times) {
    return times.max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
  }
}
