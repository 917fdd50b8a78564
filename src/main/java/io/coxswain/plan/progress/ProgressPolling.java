package io.coxswain.plan.progress;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Schedules the reads for {@code coxswain.io/progress}. Once a pod is known to log steps, only its
 * log is read. Until then each round reads those of the first and the last rank and one other, so
 * the cost never depends on the width of the job.
 */
public final class ProgressPolling {
  private static final Duration MIN_INTERVAL = Duration.ofSeconds(5);
  private static final Duration MAX_INTERVAL = Duration.ofMinutes(1);

  /** The sample begins with the lead and the last replica. */
  private static final int ALWAYS_READ = 2;

  private ProgressPolling() {}

  public static List<FollowUp> plan(PlanContext context) {
    List<RunningLog> logs = logsToPoll(context);
    if (logs.isEmpty()) {
      return List.of();
    }
    Instant due = nextRead(context, Collections.max(logs, comparing(RunningLog::readAt)));
    if (!context.hasPassed(due)) {
      return List.of(new FollowUp.RequeueAt(due));
    }
    Stream<RunningLog> next =
        logs.stream().skip(ALWAYS_READ).min(comparing(RunningLog::readAt)).stream();
    return Stream.concat(logs.stream().limit(ALWAYS_READ), next).map(RunningLog::read).toList();
  }

  private static List<RunningLog> logsToPoll(PlanContext context) {
    if (!JobProgress.isFollowed(context)) {
      return List.of();
    }
    List<RunningLog> logs =
        RunningLog.sampleOf(context).stream()
            .filter(log -> context.trains(log.pod().replica()))
            .toList();
    List<ObservedPod> withSteps =
        logs.stream().filter(log -> log.progress() != null).map(RunningLog::pod).toList();
    return JobProgress.sourceAmong(context, withSteps)
        .map(source -> logs.stream().filter(log -> log.pod().equals(source)).toList())
        .orElse(logs);
  }

  /** The interval doubles as a run ages, so that its first step is shown soon. */
  private static Instant nextRead(PlanContext context, RunningLog last) {
    if (last.activity() == null) {
      return Instant.EPOCH;
    }
    // Lines that are missed count as a sign of life, so a stall shows only if none are.
    if (last.activity().busy()
        && last.progress() != null
        && !context.job().setting(Setting.STALL_TIMEOUT).equals(Durations.NEVER)) {
      return last.readAt().plus(MIN_INTERVAL);
    }
    Duration age =
        Duration.between(
            requireNonNullElse(last.container().started(), last.pod().created()), last.readAt());
    return last.readAt()
        .plus(Collections.min(List.of(Durations.max(age, MIN_INTERVAL), MAX_INTERVAL)));
  }
}
