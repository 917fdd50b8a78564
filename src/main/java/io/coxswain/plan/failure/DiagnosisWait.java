package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Asks for the logs of failed containers, and defers the pass while its verdicts could still change
 * with them. A verdict is stored once, so a log that comes too late never changes it.
 */
public final class DiagnosisWait {
  /** How many logs of possible culprits are read at a time. */
  private static final int SUSPECTS_AT_ONCE = 16;

  /** Once this many have turned out to be victims', no more are read. */
  private static final int MAX_VICTIMS = 64;

  /** Each replica that restarts alone needs its own log matched against the patterns. */
  private static final int MAX_FOR_PATTERNS = 256;

  /** How long after a victim's failure that of its culprit may be reported. */
  private static final Duration CULPRIT_DELAY = Duration.ofSeconds(10);

  private final PlanContext context;

  /** The pods that have ended, earliest first, including those whose verdicts are not ready. */
  private final List<ReplicaResult> ended;

  private final List<ReplicaResult> ready;

  private DiagnosisWait(PlanContext context, List<ReplicaResult> ended, List<ReplicaResult> ready) {
    this.context = context;
    this.ended = ended;
    this.ready = ready;
  }

  /**
   * Logs are asked for as soon as a container has ended, but awaited only once its verdict is
   * ready. On a real kubelet they have arrived by then.
   */
  public static List<FollowUp> of(
      PlanContext context,
      List<ReplicaResult> ended,
      List<ReplicaResult> ready,
      List<ContainerExit> exits) {
    boolean restartsForFree =
        ready.stream()
            .anyMatch(
                result ->
                    result.interrupted()
                        && result.is(Verdict.DISRUPTED)
                        && context.job().isInGang(result.replica()));
    if (restartsForFree || (ended.isEmpty() && exits.isEmpty())) {
      return List.of();
    }
    DiagnosisWait wait = new DiagnosisWait(context, ended, ready);
    List<FollowUp> followUps = new ArrayList<>();
    wait.logsNeededFor(ended, exits).stream()
        .filter(log -> wait.diagnosisOf(log).isEmpty())
        .forEach(log -> followUps.add(new FollowUp.DiagnoseLog(log)));
    wait.forLogs(wait.logsNeededFor(ready, exits))
        .or(wait::forCulprit)
        .ifPresent(time -> followUps.add(new FollowUp.DeferUntil(time)));
    return followUps;
  }

  private List<LogRequest> logsNeededFor(List<ReplicaResult> results, List<ContainerExit> exits) {
    boolean hasPatterns = RetryRules.hasLogPatterns(context.job());
    long victims = results.stream().filter(ReplicaResult::isVictim).count();
    Stream<LogRequest> suspects =
        logsOf(results.stream().filter(result -> !result.isVictim()))
            .limit(victims < MAX_VICTIMS ? SUSPECTS_AT_ONCE : 0);
    Stream<LogRequest> alone =
        logsOf(results.stream().filter(result -> !context.job().isInGang(result.replica())))
            .limit(hasPatterns ? MAX_FOR_PATTERNS : 0);
    Stream<LogRequest> restarted =
        exits.stream()
            .filter(exit -> !exit.succeeded())
            .map(ContainerExit::log)
            .limit(hasPatterns ? MAX_FOR_PATTERNS : SUSPECTS_AT_ONCE);
    return Stream.of(suspects, alone, restarted).flatMap(logs -> logs).distinct().toList();
  }

  private Stream<LogRequest> logsOf(Stream<ReplicaResult> results) {
    return results
        .filter(result -> context.podOf(result.replica()).filter(pod -> !pod.gone()).isPresent())
        .flatMap(result -> logOf(result).stream());
  }

  /** The wait ends when the first log is overdue, so pods that fail meanwhile do not extend it. */
  private Optional<Instant> forLogs(List<LogRequest> logs) {
    return logs.stream()
        .map(log -> diagnosisOf(log).orElse(LogDiagnosis.pending(context.now())))
        .filter(LogDiagnosis::pending)
        .map(diagnosis -> diagnosis.requestedAt().plus(LogDiagnosis.MAX_WAIT))
        .min(Comparator.naturalOrder())
        .filter(due -> !context.hasPassed(due));
  }

  /**
   * Kubelets report at their own pace, so a victim's failure can arrive ahead of its culprit's. A
   * victim that would restart or fail the whole job therefore waits, while any peer has no verdict.
   */
  private Optional<Instant> forCulprit() {
    List<ReplicaResult> failures = ready.stream().filter(ReplicaResult::countsAsFailure).toList();
    if (context.hasTrainingEnded()
        || context.attempt().held() != null
        || !failures.stream().allMatch(ReplicaResult::isVictim)
        || failures.stream()
            .noneMatch(
                result -> result.is(Verdict.PERMANENT) || context.job().isInGang(result.replica()))
        || !hasPeerWithoutVerdict()) {
      return Optional.empty();
    }
    return ended.stream()
        .filter(ReplicaResult::isVictim)
        .flatMap(result -> logOf(result).flatMap(this::diagnosisOf).stream())
        .map(diagnosis -> diagnosis.requestedAt().plus(CULPRIT_DELAY))
        .min(Comparator.naturalOrder())
        .filter(due -> !context.hasPassed(due));
  }

  private boolean hasPeerWithoutVerdict() {
    Set<Replica> judged = ready.stream().map(ReplicaResult::replica).collect(toSet());
    return context.livePods().stream()
        .anyMatch(
            pod ->
                pod.hasRun() && context.trains(pod.replica()) && !judged.contains(pod.replica()));
  }

  private Optional<LogDiagnosis> diagnosisOf(LogRequest log) {
    return context.observed().logs().diagnosisOf(log);
  }

  private static Optional<LogRequest> logOf(ReplicaResult result) {
    return Optional.ofNullable(result.failure()).map(ReplicaResult.Failure::log);
  }
}
