package io.coxswain.history.timeline;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Job;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects what one replica sees of one job, until it has been written. An observation costs the
 * same however many pods the job has. One thread at a time may use it.
 */
public final class TimelineBuilder {
  /** A log that is first read later than this may have lost its first step. */
  private static final Duration MAX_FIRST_READ_DELAY = Duration.ofMinutes(2);

  /** The series stays with one pod, unless that logs no step for this long. */
  private static final Duration SOURCE_TIMEOUT = Duration.ofMinutes(1);

  /** By then a failure's cause is known, and so is the phase of the time before it. */
  private static final Duration VERDICT_DELAY = Duration.ofMinutes(1);

  private final Map<String, PodTime> pods = new HashMap<>();
  private final Map<String, Double> acceleratorsByRole = new HashMap<>();
  private StatusFacts status = StatusFacts.NONE;
  private List<SeriesPoint> series = List.of();
  private List<Period> watched = List.of();
  private @Nullable Instant watchingSince;
  private @Nullable SeriesPoint lastStep;
  private String stepSource = "";
  private long generation;

  /** Notes that from this time on no change of the job or its pods is missed. */
  public void startWatching(Instant time) {
    watchingSince = requireNonNullElse(watchingSince, time);
  }

  public void stopWatching(Instant time) {
    watchedUpTo(time);
    watchingSince = null;
  }

  public void observe(Job job) {
    if (job.generation() != generation) {
      generation = job.generation();
      acceleratorsByRole.clear();
    }
    status =
        status.mergedWith(
            StatusFacts.of(job, each -> each.withStalledSince(lastSignOfLife(job, each))));
  }

  public void observe(Job job, ObservedPod pod, Instant now) {
    Optional<PodTemplate> template = job.workload().role(pod.replica().role()).map(Role::template);
    double accelerators =
        template
            .map(
                known ->
                    acceleratorsByRole.computeIfAbsent(
                        pod.replica().role(), unused -> Accelerators.of(known)))
            .orElse(0.0);
    PodPart part =
        template.isEmpty()
            ? PodPart.INDEPENDENT
            : PodPart.of(job.workload(), pod.replica(), pod.gangMember());
    PodTime.of(pod, part, template.map(PodTemplate::mainContainer).orElse(""), accelerators, now)
        .ifPresent(seen -> pods.merge(pod.uid(), seen, PodTime::mergedWith));
  }

  /** Observes all of a job's pods. Any other that was known has gone when it was last seen. */
  public void observeAll(Job job, List<ObservedPod> present, Instant now) {
    present.forEach(pod -> observe(job, pod, now));
    Set<String> uids = present.stream().map(ObservedPod::uid).collect(toSet());
    pods.replaceAll(
        (uid, pod) -> uids.contains(uid) || !wasSeenWhileWatching(pod) ? pod : pod.asEnded());
  }

  /** Takes the steps that one read of a run's log has found, which may be none. */
  public void observeSteps(LogRequest log, List<SeriesPoint> steps, Instant now) {
    PodTime pod = pods.get(log.uid());
    PodTime.Run run =
        pod == null
            ? null
            : pod.runs().stream()
                .filter(each -> each.number() == log.run())
                .reduce((one, later) -> later)
                .orElse(null);
    if (pod == null || run == null) {
      return;
    }
    if (run.followed()
        || (run.start() != null && now.isBefore(run.start().plus(MAX_FIRST_READ_DELAY)))) {
      Instant first = steps.isEmpty() ? null : steps.get(0).time();
      pods.put(
          pod.uid(),
          pod.withRun(
              new PodTime.Run(run.attempt(), run.number(), null, null, false, true, first)));
    }
    if (!steps.isEmpty() && mayReport(pod, run, steps.get(steps.size() - 1))) {
      stepSource = pod.name();
      lastStep = steps.get(steps.size() - 1).inAttempt(run.attempt());
      series =
          SeriesPoint.thin(
              Stream.concat(
                  series.stream(), steps.stream().map(step -> step.inAttempt(run.attempt()))),
              SeriesPoint.MAX_POINTS);
    }
  }

  public void deleted(Instant time) {
    status = status.deletedAt(time);
    stopWatching(time);
  }

  public boolean holdsNodes() {
    return pods.values().stream().anyMatch(pod -> !pod.ended());
  }

  /** Call {@link #observeAll} first, or a pod that has gone would count until now. */
  public Timeline build(Instant now) {
    watchedUpTo(now);
    return new Timeline(status, List.copyOf(pods.values()), series, watched, null);
  }

  /** Returns the time before which no later finding is likely to change a phase. */
  public Instant certainUntil(Job job, Instant now) {
    if (status.ending() != null) {
      return now;
    }
    if (lastStep != null && lastStep.attempt() == status.currentAttempt()) {
      return Times.earlier(lastStep.time(), now.minus(VERDICT_DELAY));
    }
    Duration timeout = job.setting(Setting.STALL_TIMEOUT);
    return now.minus(VERDICT_DELAY)
        .minus(timeout.equals(Durations.NEVER) ? Duration.ZERO : timeout);
  }

  /**
   * Forgets what has been written and will not change. A pod's last steps are read after its end,
   * so a pod that has just ended is kept for them.
   */
  public void forget(Timeline written, Instant now) {
    written.pods().stream()
        .filter(
            pod ->
                pod.ended()
                    ? now.isAfter(pod.held().to().plus(VERDICT_DELAY))
                    : !wasSeenWhileWatching(pod))
        .forEach(pod -> pods.remove(pod.uid(), pod));
    Set<SeriesPoint> points = Set.copyOf(written.series());
    series = series.stream().filter(point -> !points.contains(point)).toList();
  }

  /** Forgets the pods that were last seen before a time. Their job's owner has recorded them. */
  public void forgetPodsBefore(Instant time) {
    pods.values().removeIf(pod -> pod.held().to().isBefore(time));
  }

  private void watchedUpTo(Instant time) {
    if (watchingSince != null) {
      watched =
          Period.union(
              Stream.concat(
                  watched.stream(),
                  Stream.of(new Period(watchingSince, Times.later(watchingSince, time)))));
      pods.replaceAll((uid, pod) -> wasSeenWhileWatching(pod) ? pod.seenAt(time) : pod);
    }
  }

  private boolean wasSeenWhileWatching(PodTime pod) {
    return watchingSince != null && !pod.held().to().isBefore(watchingSince);
  }

  /** Ranks log different losses, so a series that mixed them would zigzag. */
  private boolean mayReport(PodTime pod, PodTime.Run run, SeriesPoint newest) {
    return lastStep == null
        || lastStep.attempt() < run.attempt()
        || pod.name().equals(stepSource)
        || newest.time().isAfter(lastStep.time().plus(SOURCE_TIMEOUT));
  }

  private @Nullable Instant lastSignOfLife(Job job, Interruption interruption) {
    if (!interruption.followsHang()) {
      return null;
    }
    SeriesPoint step = lastStep;
    if (step != null
        && step.attempt() == interruption.attempt()
        && step.time().isBefore(interruption.time())
        && status.interruptions().stream()
            .noneMatch(
                each ->
                    each.number() < interruption.number() && each.time().isAfter(step.time()))) {
      return step.time();
    }
    Duration timeout = job.setting(Setting.STALL_TIMEOUT);
    return interruption.isStall() && !timeout.equals(Durations.NEVER)
        ? interruption.time().minus(timeout)
        : null;
  }
}
