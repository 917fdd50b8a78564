package io.coxswain.history.timeline;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.coxswain.model.status.SuspensionRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits the time that each pod held its node into phases. Each pod goes through a sequence of
 * changes of phase, so every instant lands in exactly one, and the parts add up to the whole.
 */
final class PhaseSplitter {
  /** The order of changes within one second, which is all that Kubernetes' times tell apart. */
  private static final List<Phase> ORDER_ON_A_TIE =
      List.of(Phase.RECOVERING, Phase.STARTING, Phase.TRAINING, Phase.STALLED);

  private static final Comparator<Change> IN_ORDER =
      comparingInt(Change::attempt)
          .thenComparing(Change::time)
          .thenComparingInt(change -> ORDER_ON_A_TIE.indexOf(change.phase()))
          .thenComparing(change -> !change.cause().isEmpty());

  /** From this time on a pod is in this phase. */
  private record Change(
      int attempt, Instant time, Phase phase, String cause, String faultNode, boolean endsAttempt) {
    Change(int attempt, Instant time, Phase phase) {
      this(attempt, time, phase, "", "", false);
    }
  }

  private final Timeline timeline;
  private final StatusFacts status;
  private final @Nullable Instant cut;
  private final Map<String, List<PodTime>> podsByName;
  private final Map<Integer, List<PodTime.Run>> gangRuns;
  private final boolean gangLogsSteps;
  private final Map<Integer, List<PodTime>> launchers;

  /** The changes that apply to every pod, by attempt. */
  private final NavigableMap<Integer, List<Change>> ofAllPods = new TreeMap<>();

  private final Map<String, List<Change>> byPodName = new HashMap<>();
  private final Map<Integer, Optional<Instant>> gangStarts = new HashMap<>();

  /** No span crosses {@code cut}. */
  PhaseSplitter(Timeline timeline, @Nullable Instant cut) {
    this.timeline = timeline;
    this.status = timeline.status();
    this.cut = cut;
    this.podsByName = timeline.pods().stream().collect(groupingBy(PodTime::name));
    this.gangRuns =
        timeline.pods().stream()
            .filter(pod -> pod.part() == PodPart.GANG_MEMBER)
            .flatMap(pod -> pod.runs().stream())
            .collect(groupingBy(PodTime.Run::attempt));
    this.gangLogsSteps =
        gangRuns.values().stream().flatMap(List::stream).anyMatch(run -> run.firstStep() != null);
    this.launchers =
        timeline.pods().stream()
            .filter(pod -> pod.part() == PodPart.LAUNCHER)
            .collect(groupingBy(PodTime::firstAttempt));
    Map<Integer, Interruption> ends = status.attemptEnds();
    status.interruptions().forEach(each -> add(each, each.equals(ends.get(each.attempt()))));
    for (SuspensionRecord suspension : status.suspensions()) {
      if (suspension.attemptStartTime() != null) {
        changesOfAllPods(suspension.attempt())
            .add(new Change(suspension.attempt(), suspension.time(), Phase.STARTING, "", "", true));
      }
    }
  }

  List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    timeline.pods().forEach(pod -> split(pod, spans));
    return spans;
  }

  private void add(Interruption interruption, boolean endsAttempt) {
    int attempt = interruption.attempt();
    List<Change> changes =
        endsAttempt || interruption.isStall() || interruption.pod().isEmpty()
            ? changesOfAllPods(attempt)
            : byPodName.computeIfAbsent(interruption.pod(), unused -> new ArrayList<>());
    // A stall names the pod that logged last, which need not be the one that hung.
    String node = interruption.isStall() ? "" : nodeOf(interruption);
    Instant began = beginningOf(interruption, endsAttempt);
    Instant stalledSince = interruption.stalledSince();
    if (stalledSince != null && stalledSince.isBefore(began)) {
      changes.add(
          new Change(attempt, stalledSince, Phase.STALLED, interruption.reason(), node, false));
    }
    changes.add(
        new Change(attempt, began, Phase.RECOVERING, interruption.reason(), node, endsAttempt));
  }

  private List<Change> changesOfAllPods(int attempt) {
    return ofAllPods.computeIfAbsent(attempt, unused -> new ArrayList<>());
  }

  private String nodeOf(Interruption interruption) {
    return !interruption.node().isEmpty()
        ? interruption.node()
        : podsNamed(interruption.pod())
            .max(comparing(PodTime::created))
            .map(PodTime::node)
            .orElse("");
  }

  private Stream<PodTime> podsNamed(String name) {
    return podsByName.getOrDefault(name, List.of()).stream();
  }

  /** Training stops when a program fails, which can be well before the operator acts on it. */
  private Instant beginningOf(Interruption interruption, boolean endsAttempt) {
    if (endsAttempt && gangRuns.containsKey(interruption.attempt())) {
      return failuresOf(gangRuns.get(interruption.attempt()).stream())
          .reduce(interruption.time(), Times::earlier);
    }
    // The culprit's latest run before the interruption counts only if that very run failed.
    return podsNamed(interruption.pod())
        .flatMap(pod -> pod.runs().stream())
        .filter(
            run ->
                run.attempt() == interruption.attempt()
                    && run.start() != null
                    && run.start().isBefore(interruption.time()))
        .filter(
            run ->
                interruption.type() != Interruption.Type.CONTAINER_RESTART
                    || (run.end() != null && !run.end().isAfter(interruption.time())))
        .max(comparing(run -> requireNonNull(run.start())))
        .map(run -> failuresOf(Stream.of(run)).reduce(interruption.time(), Times::earlier))
        .orElse(interruption.time());
  }

  private static Stream<Instant> failuresOf(Stream<PodTime.Run> runs) {
    return runs.filter(PodTime.Run::failed).flatMap(run -> Stream.ofNullable(run.end()));
  }

  private void split(PodTime pod, List<Span> spans) {
    StatusFacts.Ending ending = status.ending();
    Instant from = Times.later(pod.held().from(), timeline.settledUntil());
    Instant end = Times.earlier(pod.held().to(), ending == null ? null : ending.time());
    Change current =
        new Change(
            pod.firstAttempt(), from, pod.firstAttempt() == 0 ? Phase.STARTING : Phase.RECOVERING);
    for (Change next : changesOf(pod)) {
      boolean attemptIsOver = current.endsAttempt() && next.attempt() <= current.attempt();
      boolean repeatsFailure =
          next.phase() == Phase.RECOVERING
              && current.phase() == Phase.RECOVERING
              && next.cause().isEmpty()
              && !next.endsAttempt();
      if (!attemptIsOver && !repeatsFailure) {
        // A node's clock may differ from the API server's, so an earlier attempt is over at once.
        Instant to =
            next.attempt() < pod.firstAttempt()
                ? from
                : Times.later(from, Times.earlier(next.time(), end));
        addSpan(pod, current, from, to, spans);
        from = to;
        current = next;
      }
    }
    addSpan(pod, current, from, end, spans);
  }

  private void addSpan(PodTime pod, Change change, Instant from, Instant to, List<Span> spans) {
    if (cut != null && from.isBefore(cut) && to.isAfter(cut)) {
      addSpan(pod, change, from, cut, spans);
      addSpan(pod, change, cut, to, spans);
    } else if (from.isBefore(to)) {
      spans.add(
          new Span(
              new Period(from, to),
              change.phase(),
              Math.max(change.attempt(), pod.firstAttempt()),
              pod.name(),
              pod.node(),
              pod.accelerators(),
              change.cause(),
              change.faultNode()));
    }
  }

  private List<Change> changesOf(PodTime pod) {
    List<Change> changes = new ArrayList<>();
    ofAllPods
        .subMap(pod.firstAttempt() - 1, true, pod.lastAttempt(), true)
        .values()
        .forEach(changes::addAll);
    changes.addAll(setbacksOf(pod));
    if (pod.part() == PodPart.LAUNCHED) {
      launchers
          .getOrDefault(pod.firstAttempt(), List.of())
          .forEach(launcher -> changes.addAll(setbacksOf(launcher)));
    }
    for (PodTime.Run run : pod.runs()) {
      trainingStartsOf(pod, run)
          .filter(start -> runsAfter(run, start))
          .forEach(start -> changes.add(new Change(run.attempt(), start, Phase.TRAINING)));
    }
    changes.sort(IN_ORDER);
    return changes;
  }

  /** Returns the failures of this very pod, and the restarts that name it. */
  private List<Change> setbacksOf(PodTime pod) {
    return Stream.concat(
            byPodName.getOrDefault(pod.name(), List.of()).stream()
                .filter(
                    change ->
                        change.attempt() >= pod.firstAttempt()
                            && change.attempt() <= pod.lastAttempt()),
            pod.runs().stream()
                .flatMap(
                    run ->
                        failuresOf(Stream.of(run))
                            .map(time -> new Change(run.attempt(), time, Phase.RECOVERING))))
        .toList();
  }

  private static boolean runsAfter(PodTime.Run run, Instant time) {
    return run.end() == null || time.isBefore(run.end());
  }

  private Stream<Instant> trainingStartsOf(PodTime pod, PodTime.Run run) {
    return switch (pod.part()) {
      case INDEPENDENT, LAUNCHER -> ownStartOf(pod, run).stream();
      case GANG_MEMBER -> gangStarts.computeIfAbsent(run.attempt(), this::gangStartOf).stream();
      case LAUNCHED ->
          launchers.getOrDefault(run.attempt(), List.of()).stream()
              .flatMap(launcher -> startsUnder(launcher, run));
      case INITIALIZER -> Stream.empty();
    };
  }

  /** A worker trains from when both it and a run of its launcher have started. */
  private Stream<Instant> startsUnder(PodTime launcher, PodTime.Run worker) {
    return launcher.runs().stream()
        .flatMap(
            run ->
                ownStartOf(launcher, run)
                    .map(start -> Times.later(start, worker.start()))
                    .filter(
                        start ->
                            runsAfter(run, start)
                                && (!launcher.ended() || start.isBefore(launcher.held().to())))
                    .stream());
  }

  private Optional<Instant> ownStartOf(PodTime pod, PodTime.Run run) {
    boolean logsSteps =
        run.followed()
            && podsNamed(pod.name())
                .flatMap(each -> each.runs().stream())
                .anyMatch(each -> each.firstStep() != null);
    return Optional.ofNullable(logsSteps ? run.firstStep() : run.start());
  }

  /**
   * A gang trains from its first step. If it logs none, or nobody was reading, it trains once all
   * its members run.
   */
  private Optional<Instant> gangStartOf(int attempt) {
    List<PodTime.Run> runs = gangRuns.getOrDefault(attempt, List.of());
    if (gangLogsSteps && runs.stream().anyMatch(PodTime.Run::followed)) {
      return runs.stream()
          .flatMap(run -> Stream.ofNullable(run.firstStep()))
          .min(Comparator.naturalOrder());
    }
    boolean complete =
        status.attempts().stream()
            .anyMatch(
                each ->
                    each.number() == attempt
                        && (each.underWay() || runs.size() >= each.gangSize()));
    return runs.stream()
        .flatMap(run -> Stream.ofNullable(run.start()))
        .max(Comparator.naturalOrder())
        .filter(unused -> complete);
  }
}
