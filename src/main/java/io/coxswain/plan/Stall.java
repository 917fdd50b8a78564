package io.coxswain.plan;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.job.Durations;
import io.coxswain.job.Ledger;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState.Container;
import io.coxswain.job.Setting;
import io.coxswain.job.Workload;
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
record Stall(@Nullable Ending ending, boolean undecided) {
  static final Stall NONE = new Stall(null, false);

  private static final int READS_AT_ONCE = 4;
  private static final Duration LEAST_ROUND = Duration.ofMinutes(1);
  private static final Duration LEAST_PAUSE = Duration.ofSeconds(5);

  private record Speaker(Pod pod, String container, @Nullable LogReading reading) {
    Instant lastLine() {
      return requireNonNullElse(reading == null ? null : reading.lastLine(), Instant.EPOCH);
    }

    boolean isUnreadable() {
      return reading != null && reading.failed();
    }

    boolean wasReadSince(Instant time) {
      return reading != null && !reading.taken().isBefore(time);
    }
  }

  /** Once training has ended, silence is expected, and {@code finish-timeout} bounds the wait. */
  static Duration timeout(Pass pass) {
    return Completion.hasBegun(pass) ? Durations.NEVER : pass.job().setting(Setting.STALL_TIMEOUT);
  }

  static Stall check(Pass pass) {
    Duration timeout = timeout(pass);
    List<Speaker> speakers =
        timeout.equals(Durations.NEVER) || !pass.job().isValid() ? List.of() : speakers(pass);
    Instant due = speakers.isEmpty() ? null : lastSignOfLife(pass, speakers).plus(timeout);
    if (due == null || !pass.reached(due)) {
      return NONE;
    }
    // While one pod spoke for the job the others were not read, so an old reading proves nothing.
    Instant round =
        Collections.max(
            List.of(
                due,
                nextTry(pass, speakers, due, timeout),
                pass.now().minus(Durations.max(timeout, LEAST_ROUND))));
    if (!pass.reached(round)) {
      return NONE;
    }
    List<Speaker> unread =
        speakers.stream().filter(speaker -> !speaker.wasReadSince(round)).toList();
    if (!unread.isEmpty()) {
      unread.stream()
          .limit(unread.size() == speakers.size() ? 1 : READS_AT_ONCE)
          .forEach(
              speaker ->
                  pass.read(
                      new Plan.LogRequest(
                          speaker.pod().name(), speaker.pod().uid(), speaker.container())));
      return new Stall(null, true);
    }
    Pod pod = speakers.get(0).pod();
    String cause =
        "The job stalled: no running pod, %s among them, has logged a line for %s"
            .formatted(pod.name(), Durations.format(timeout));
    Ending stall =
        new Ending(
            Ending.Verdict.RETRYABLE, pod.replica(), pod.name(), pod.node(), pass.now(), cause);
    return new Stall(QuickFailures.judge(pass, stall, pass.job().isGang()), false);
  }

  /** The running pods, likeliest to have spoken first. */
  private static List<Speaker> speakers(Pass pass) {
    Workload workload = pass.job().workload();
    List<Speaker> speakers = new ArrayList<>();
    for (Pod pod : pass.children().livePods()) {
      workload
          .role(pod.replica().role())
          .flatMap(role -> pod.state().container(role.template().mainContainer()))
          .filter(Container::running)
          .ifPresent(
              main ->
                  speakers.add(new Speaker(pod, main.name(), pass.seen().logs().get(pod.uid()))));
    }
    speakers.sort(
        comparing(Speaker::isUnreadable)
            .thenComparing(Speaker::lastLine, Comparator.reverseOrder())
            .thenComparing(speaker -> !workload.isLead(speaker.pod().replica())));
    return speakers;
  }

  private static Instant lastSignOfLife(Pass pass, List<Speaker> speakers) {
    return latest(
        Stream.concat(Stream.of(lastChange(pass)), speakers.stream().map(Speaker::lastLine)));
  }

  /** When a pod or container last came or went, which shows life as a line does. */
  static Instant lastChange(Pass pass) {
    List<Pod> pods = pass.children().currentPods();
    return latest(
        Stream.of(
                pass.journal().history().stream().map(Ledger.Restart::time),
                pods.stream().map(Pod::created),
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
  private static Instant nextTry(Pass pass, List<Speaker> speakers, Instant due, Duration timeout) {
    Instant next = Instant.EPOCH;
    for (Speaker speaker : speakers) {
      LogReading reading = speaker.reading();
      if (reading != null && reading.failed() && speaker.wasReadSince(due)) {
        pass.blockedBy(
            Obstacle.UNREADABLE_LOG,
            () ->
                "stall-timeout cannot be checked, since the log of pod "
                    + speaker.pod().name()
                    + " cannot be read: "
                    + reading.error());
        next =
            Collections.max(
                List.of(
                    next, reading.taken().plus(Durations.max(timeout.dividedBy(2), LEAST_PAUSE))));
      }
    }
    return next;
  }
}
