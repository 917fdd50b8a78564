package io.coxswain.plan.failure;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Setting;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.Plan;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.plan.recovery.QuickFailurePolicy;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code stall-timeout}: whether every running pod has been silent for too long.
 *
 * <p>One recent line proves the job alive, so logs are read only when the newest line known is too
 * old, and the pod that wrote it is asked first. A healthy job thus costs about one request in each
 * period. A stall is declared only after every running pod's log has been read.
 *
 * @param ending the failure, if the job has stalled
 * @param undecided logs are being read to find out
 */
public record StallDetector(@Nullable ReplicaResult ending, boolean undecided) {
  public static final StallDetector NONE = new StallDetector(null, false);

  private static final int READS_AT_ONCE = 4;
  private static final Duration LEAST_ROUND = Duration.ofMinutes(1);
  private static final Duration LEAST_PAUSE = Duration.ofSeconds(5);

  private record Speaker(ObservedPod pod, String container, @Nullable LogActivity reading) {
    Instant lastLine() {
      return requireNonNullElse(reading == null ? null : reading.lastLine(), Instant.EPOCH);
    }

    boolean isUnreadable() {
      return reading != null && reading.failed();
    }

    boolean wasReadSince(Instant time) {
      return reading != null && !reading.readAt().isBefore(time);
    }
  }

  /** Once training has ended, silence is expected, and {@code finish-timeout} bounds the wait. */
  public static Duration timeout(PlanContext context) {
    return FinishTimeoutPolicy.hasBegun(context)
        ? Durations.NEVER
        : context.job().setting(Setting.STALL_TIMEOUT);
  }

  public static StallDetector check(PlanContext context) {
    Duration timeout = timeout(context);
    List<Speaker> speakers =
        timeout.equals(Durations.NEVER) || !context.job().isValid() ? List.of() : speakers(context);
    Instant due = speakers.isEmpty() ? null : lastSignOfLife(context, speakers).plus(timeout);
    if (due == null || !context.reached(due)) {
      return NONE;
    }
    // While one pod spoke for the job the others were not read, so an old reading proves nothing.
    Instant round =
        Collections.max(
            List.of(
                due,
                nextTry(context, speakers, due, timeout),
                context.now().minus(Durations.max(timeout, LEAST_ROUND))));
    if (!context.reached(round)) {
      return NONE;
    }
    List<Speaker> unread =
        speakers.stream().filter(speaker -> !speaker.wasReadSince(round)).toList();
    if (!unread.isEmpty()) {
      unread.stream()
          .limit(unread.size() == speakers.size() ? 1 : READS_AT_ONCE)
          .forEach(
              speaker ->
                  context.read(
                      new Plan.LogRequest(
                          speaker.pod().name(), speaker.pod().uid(), speaker.container())));
      return new StallDetector(null, true);
    }
    ObservedPod pod = speakers.get(0).pod();
    String cause =
        "The job stalled: no running pod, %s among them, has logged a line for %s"
            .formatted(pod.name(), Durations.format(timeout));
    ReplicaResult stall =
        new ReplicaResult(
            ReplicaResult.Verdict.RETRYABLE,
            pod.replica(),
            pod.name(),
            pod.node(),
            context.now(),
            cause);
    return new StallDetector(
        QuickFailurePolicy.judge(context, stall, context.job().isGang()), false);
  }

  /** The running pods, likeliest to have spoken first. */
  private static List<Speaker> speakers(PlanContext context) {
    Workload workload = context.job().workload();
    List<Speaker> speakers = new ArrayList<>();
    for (ObservedPod pod : context.children().livePods()) {
      workload
          .role(pod.replica().role())
          .flatMap(role -> pod.state().container(role.template().mainContainer()))
          .filter(Container::running)
          .ifPresent(
              main ->
                  speakers.add(
                      new Speaker(pod, main.name(), context.observed().logs().get(pod.uid()))));
    }
    speakers.sort(
        comparing(Speaker::isUnreadable)
            .thenComparing(Speaker::lastLine, Comparator.reverseOrder())
            .thenComparing(speaker -> !workload.isLead(speaker.pod().replica())));
    return speakers;
  }

  private static Instant lastSignOfLife(PlanContext context, List<Speaker> speakers) {
    return latest(
        Stream.concat(Stream.of(lastChange(context)), speakers.stream().map(Speaker::lastLine)));
  }

  /** When a pod or container last came or went, which shows life as a line does. */
  public static Instant lastChange(PlanContext context) {
    List<ObservedPod> pods = context.children().currentPods();
    return latest(
        Stream.of(
                context.journal().history().stream().map(RecoveryStatus.Restart::time),
                pods.stream().map(ObservedPod::created),
                pods.stream()
                    .flatMap(pod -> pod.state().containers().stream())
                    .flatMap(container -> Stream.ofNullable(lastChange(container))))
            .flatMap(times -> times));
  }

  private static Instant latest(Stream<Instant> times) {
    return times.max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
  }

  private static @Nullable Instant lastChange(Container container) {
    return container.ended() == null ? container.started() : container.ended().time();
  }

  /** A log that cannot be read proves nothing. After a pause, all are read again, and it last. */
  private static Instant nextTry(
      PlanContext context, List<Speaker> speakers, Instant due, Duration timeout) {
    Instant next = Instant.EPOCH;
    for (Speaker speaker : speakers) {
      LogActivity reading = speaker.reading();
      if (reading != null && reading.failed() && speaker.wasReadSince(due)) {
        context.blockedBy(
            Obstacle.UNREADABLE_LOG,
            () ->
                "stall-timeout cannot be checked, since the log of pod "
                    + speaker.pod().name()
                    + " cannot be read: "
                    + reading.error());
        next =
            Collections.max(
                List.of(
                    next, reading.readAt().plus(Durations.max(timeout.dividedBy(2), LEAST_PAUSE))));
      }
    }
    return next;
  }
}
