package io.coxswain.history.timeline;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.coxswain.model.status.ReasonCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a job, as far as it is known.
 *
 * @param ending null while it goes on, or if its end is lost
 * @param accelerators how many its replicas held together
 */
public record AttemptSummary(
    int number,
    @Nullable Instant start,
    @Nullable Instant trainingStart,
    StatusFacts.@Nullable Ending ending,
    List<String> nodes,
    double accelerators,
    @Nullable Long firstStep,
    @Nullable Long lastStep) {

  /** Lists a job's attempts, oldest first. One that still waits for its first pod is left out. */
  public static List<AttemptSummary> of(Timeline timeline, List<Span> spans) {
    StatusFacts status = timeline.status();
    Map<Integer, Interruption> ends = status.attemptEnds();
    Map<Integer, List<Span>> spansByAttempt = spans.stream().collect(groupingBy(Span::attempt));
    Map<Integer, List<SeriesPoint>> steps =
        timeline.series().stream().collect(groupingBy(SeriesPoint::attempt));
    List<AttemptSummary> summaries = new ArrayList<>();
    for (StatusFacts.Attempt attempt : status.attempts()) {
      int number = attempt.number();
      List<Span> own = spansByAttempt.getOrDefault(number, List.of());
      List<SeriesPoint> points = steps.getOrDefault(number, List.of());
      Interruption end = ends.get(number);
      StatusFacts.Ending ending =
          number == status.currentAttempt()
              ? withNode(status.ending(), own)
              : endingOf(status, number, end);
      if (attempt.start() != null || ending != null) {
        Long stepAtEnd = end == null ? null : end.step();
        summaries.add(
            new AttemptSummary(
                number,
                attempt.start(),
                own.stream()
                    .filter(span -> span.phase() == Phase.TRAINING)
                    .map(span -> span.period().from())
                    .min(Comparator.naturalOrder())
                    .orElse(null),
                ending,
                own.stream().map(Span::node).distinct().sorted().toList(),
                own.stream()
                    .collect(Collectors.toMap(Span::pod, Span::accelerators, Math::max))
                    .values()
                    .stream()
                    .mapToDouble(Double::doubleValue)
                    .sum(),
                points.isEmpty() ? null : Long.valueOf(points.get(0).step()),
                points.isEmpty() ? stepAtEnd : Long.valueOf(points.get(points.size() - 1).step())));
      }
    }
    return summaries;
  }

  private static StatusFacts.@Nullable Ending endingOf(
      StatusFacts status, int attempt, @Nullable Interruption end) {
    if (end == null) {
      return status
          .suspensionOf(attempt)
          .map(
              suspension ->
                  StatusFacts.Ending.without(suspension.time(), StatusFacts.Outcome.SUSPENDED))
          .orElse(null);
    }
    boolean requested = end.reason().equals(ReasonCode.RESTART_REQUESTED.toString());
    return new StatusFacts.Ending(
        end.time(),
        requested ? StatusFacts.Outcome.RESTARTED : StatusFacts.Outcome.FAILED,
        end.reason(),
        end.cause(),
        end.pod(),
        end.node());
  }

  /** A status names the pod for which the job failed, but not its node. */
  private static StatusFacts.@Nullable Ending withNode(
      StatusFacts.@Nullable Ending end, List<Span> spans) {
    if (end == null) {
      return null;
    }
    String node =
        spans.stream()
            .filter(span -> span.pod().equals(end.pod()))
            .max(comparing(span -> span.period().to()))
            .map(Span::node)
            .orElse("");
    return new StatusFacts.Ending(
        end.time(), end.outcome(), end.reason(), end.cause(), end.pod(), node);
  }
}
