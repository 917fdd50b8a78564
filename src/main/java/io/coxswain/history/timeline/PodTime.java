package io.coxswain.history.timeline;

import static java.util.Comparator.comparingInt;

import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.WrapperState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The time for which one pod held its place on a node, and when its program ran.
 *
 * @param lastAttempt differs from {@code firstAttempt} only for a pod that restarts in place
 * @param ended whether {@code held} ends with the pod, and not merely when it was last seen
 */
public record PodTime(
    String uid,
    String name,
    String node,
    double accelerators,
    PodPart part,
    int firstAttempt,
    int lastAttempt,
    Instant created,
    Period held,
    boolean ended,
    List<Run> runs) {

  /**
   * One run of a pod's main container.
   *
   * @param number the container's restart count
   * @param followed whether its log was searched for steps from its start
   * @param firstStep when it logged its first step, if it was followed
   */
  public record Run(
      int attempt,
      int number,
      @Nullable Instant start,
      @Nullable Instant end,
      boolean failed,
      boolean followed,
      @Nullable Instant firstStep) {

    private Run mergedWith(Run other) {
      return new Run(
          attempt,
          number,
          Times.earliestKnown(start, other.start),
          Times.earliestKnown(end, other.end),
          failed || other.failed,
          followed || other.followed,
          Times.earliestKnown(firstStep, other.firstStep));
    }
  }

  /** Returns empty for a pod that has no node, and so holds nothing. */
  static Optional<PodTime> of(
      ObservedPod pod, PodPart part, String mainContainer, double accelerators, Instant now) {
    if (pod.node().isEmpty()) {
      return Optional.empty();
    }
    List<PodState.Container> containers = pod.state().allContainers();
    WrapperState wrapper = pod.wrapper();
    boolean stopped = wrapper == null ? pod.state().phase().isFinal() : wrapper.podHasEnded();
    // The state of a pod that restarts in place shows one attempt, which may have ended long ago.
    Instant to =
        stopped && wrapper == null
            ? containers.stream()
                .flatMap(each -> Stream.ofNullable(each.ended()))
                .flatMap(end -> Stream.ofNullable(end.time()))
                .max(Comparator.naturalOrder())
                .orElse(now)
            : now;
    Instant from =
        Times.later(
            containers.stream().flatMap(PodTime::startsOf).reduce(to, Times::earlier),
            pod.created());
    int attempt = pod.incarnation().attempt();
    return Optional.of(
        new PodTime(
            pod.uid(),
            pod.name(),
            pod.node(),
            accelerators,
            part,
            attempt,
            attempt,
            pod.created(),
            new Period(from, Times.later(from, to)),
            stopped || pod.gone(),
            pod.state().container(mainContainer).map(main -> runsOf(pod, main)).orElse(List.of())));
  }

  /**
   * Combines two observations of this pod. Their order does not matter. A replica can see a pod
   * before the status that describes its role, and then knows too little.
   */
  PodTime mergedWith(PodTime other) {
    Instant from = Times.earlier(held.from(), other.held.from());
    Instant to;
    if (ended == other.ended) {
      to =
          ended
              ? Times.earlier(held.to(), other.held.to())
              : Times.later(held.to(), other.held.to());
    } else {
      to = (ended ? held : other.held).to();
    }
    return new PodTime(
        uid,
        name,
        node,
        Math.max(accelerators, other.accelerators),
        other.part == PodPart.INDEPENDENT ? part : other.part,
        Math.min(firstAttempt, other.firstAttempt),
        Math.max(lastAttempt, other.lastAttempt),
        created,
        new Period(from, Times.later(from, to)),
        ended || other.ended,
        merged(runs, other.runs));
  }

  PodTime withRun(Run run) {
    return changed(held, ended, merged(runs, List.of(run)));
  }

  PodTime seenAt(Instant time) {
    return ended
        ? this
        : changed(new Period(held.from(), Times.later(held.to(), time)), false, runs);
  }

  PodTime asEnded() {
    return changed(held, true, runs);
  }

  private PodTime changed(Period period, boolean hasEnded, List<Run> newRuns) {
    return new PodTime(
        uid,
        name,
        node,
        accelerators,
        part,
        firstAttempt,
        lastAttempt,
        created,
        period,
        hasEnded,
        newRuns);
  }

  private static List<Run> merged(List<Run> some, List<Run> others) {
    Map<Run, Run> runs = new TreeMap<>(comparingInt(Run::attempt).thenComparingInt(Run::number));
    Stream.concat(some.stream(), others.stream())
        .forEach(run -> runs.merge(run, run, Run::mergedWith));
    return List.copyOf(runs.values());
  }

  private static Stream<Instant> startsOf(PodState.Container container) {
    return Stream.concat(
        Stream.ofNullable(container.started()),
        Stream.concat(Stream.ofNullable(container.ended()), Stream.ofNullable(container.previous()))
            .flatMap(end -> Stream.ofNullable(end.started())));
  }

  private static List<Run> runsOf(ObservedPod pod, PodState.Container main) {
    int attempt = pod.incarnation().attempt();
    List<Run> runs = new ArrayList<>();
    PodState.Termination previous = main.previous();
    if (previous != null) {
      runs.add(
          endedRun(attempt, LogRequest.previous(pod, main).run(), previous.started(), previous));
    }
    PodState.Termination ended = main.ended();
    if (ended != null) {
      runs.add(
          endedRun(
              attempt,
              pod.runOf(main),
              main.started() == null ? ended.started() : main.started(),
              ended));
    } else if (main.running()) {
      runs.add(new Run(attempt, pod.runOf(main), main.started(), null, false, false, null));
    }
    return merged(runs, List.of());
  }

  private static Run endedRun(
      int attempt, int number, @Nullable Instant start, PodState.Termination end) {
    return new Run(attempt, number, start, end.time(), end.failed(), false, null);
  }
}
