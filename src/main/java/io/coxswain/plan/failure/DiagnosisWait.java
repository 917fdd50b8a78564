package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.rules.Verdict;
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
  /** How many logs of possible culprits are read at first. */
  private static final int FIRST_BATCH = 16;

  /**
   * How many are read at a time once those were all victims', or where each has its own verdict.
   */
  private static final int LARGE_BATCH = 256;

  /**
   * How long after the first victim the culprit is looked for, among the pods that have failed and
   * those whose failure has yet to be reported.
   */
  private static final Duration CULPRIT_SEARCH = Duration.ofSeconds(10);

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
                        && context.job().isInGang(result.replica())
                        && !LauncherPolicy.replacesAlone(context, result.replica()));
    if (restartsForFree || (ended.isEmpty() && exits.isEmpty())) {
      return List.of();
    }
    DiagnosisWait wait = new DiagnosisWait(context, ended, ready);
    List<FollowUp> followUps = new ArrayList<>();
    List<LogRequest> awaited = wait.logsNeededFor(ready, exits);
    Stream.concat(awaited.stream(), wait.logsNeededFor(ended, exits).stream())
        .distinct()
        .filter(log -> wait.diagnosisOf(log).isEmpty())
        .forEach(log -> followUps.add(new FollowUp.DiagnoseLog(log)));
    wait.deadlineForLogs(awaited)
        .or(wait::deadlineForCulprit)
        .ifPresent(time -> followUps.add(new FollowUp.DeferUntil(time)));
    return followUps;
  }

  private List<LogRequest> logsNeededFor(List<ReplicaResult> results, List<ContainerExit> exits) {
    List<LogRequest> failed = logsOf(results.stream()).toList();
    List<LogRequest> restarted =
        exits.stream().filter(exit -> !exit.succeeded()).map(ContainerExit::log).toList();
    Stream<LogRequest> forPatterns =
        Stream.concat(
                logsOf(
                    results.stream().filter(result -> !context.job().isInGang(result.replica()))),
                restarted.stream())
            .limit(RetryRules.hasLogPatterns(context.job()) ? LARGE_BATCH : 0);
    return Stream.of(suspectsAmong(failed), suspectsAmong(restarted), forPatterns)
        .flatMap(logs -> logs)
        .distinct()
        .toList();
  }

  /**
   * The earliest logs that are not known to be victims'. A pod whose log stays unread is taken for
   * a culprit, so the search goes on through any number of victims while there is time.
   */
  private Stream<LogRequest> suspectsAmong(List<LogRequest> logs) {
    List<LogRequest> suspects = logs.stream().filter(log -> !isOfVictim(log)).toList();
    // Only the earliest culprit decides for a gang, so the search is over once that one is known.
    if (context.job().isGang() && !suspects.isEmpty() && isAnswered(suspects.get(0))) {
      return logs.stream().dropWhile(this::isOfVictim).limit(FIRST_BATCH);
    }
    if (logs.size() - suspects.size() < FIRST_BATCH) {
      return suspects.stream().limit(FIRST_BATCH);
    }
    // Once training has ended, there is no recovery that the search could hold up.
    boolean hasTime = context.hasTrainingEnded() || endOfSearch(logs.stream()).isPresent();
    return suspects.stream().limit(hasTime ? LARGE_BATCH : 0);
  }

  private boolean isAnswered(LogRequest log) {
    return diagnosisOf(log).filter(diagnosis -> !diagnosis.pending()).isPresent();
  }

  private boolean isOfVictim(LogRequest log) {
    return diagnosisOf(log)
        .map(LogDiagnosis::error)
        .filter(error -> error.code().blamesPeer())
        .isPresent();
  }

  /** Empty if none of the logs is a victim's, or if the time has passed. */
  private Optional<Instant> endOfSearch(Stream<LogRequest> logs) {
    return logs.filter(this::isOfVictim)
        .flatMap(log -> diagnosisOf(log).stream())
        .map(diagnosis -> diagnosis.requestedAt().plus(CULPRIT_SEARCH))
        .min(Comparator.naturalOrder())
        .filter(end -> !context.hasPassed(end));
  }

  private Stream<LogRequest> logsOf(Stream<ReplicaResult> results) {
    return results
        .filter(result -> context.podOf(result.replica()).filter(pod -> !pod.gone()).isPresent())
        .flatMap(result -> logOf(result).stream());
  }

  /** The wait ends when the first log is overdue, so pods that fail meanwhile do not extend it. */
  private Optional<Instant> deadlineForLogs(List<LogRequest> logs) {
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
  private Optional<Instant> deadlineForCulprit() {
    List<ReplicaResult> failures = ready.stream().filter(ReplicaResult::countsAsFailure).toList();
    if (context.hasTrainingEnded()
        || context.attempt().held() != null
        || !failures.stream().allMatch(ReplicaResult::isVictim)
        || failures.stream().noneMatch(this::concernsWholeJob)
        || !hasPeerWithoutVerdict()) {
      return Optional.empty();
    }
    return endOfSearch(ended.stream().flatMap(result -> logOf(result).stream()));
  }

  private boolean concernsWholeJob(ReplicaResult failure) {
    return failure.is(Verdict.PERMANENT)
        || context.job().isInGang(failure.replica())
        || context.workload().dependencies().isLauncher(failure.replica());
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
