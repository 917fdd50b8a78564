package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.LauncherReason;
import io.coxswain.plan.reason.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Relates the end of a launcher to the loss of its workers.
 *
 * <p>A worker that is lost while the launcher runs is replaced alone, and pays for that if it
 * failed by itself. The launcher then usually fails, which is free and begins the next attempt. No
 * field says whether a launcher can take a new worker, so the job waits to see what it does.
 */
public final class LauncherPolicy {
  /** {@code mpirun} exits within a second or two of losing a worker. */
  private static final Duration USUAL_EXIT_TIME = Duration.ofSeconds(5);

  /** For this long, the loss of a worker explains the launcher's end. */
  private static final Duration AFTERMATH = Duration.ofMinutes(2);

  private final PlanContext context;
  private final RoleDependencies roles;
  private final Replica launcher;

  private LauncherPolicy(PlanContext context) {
    this.context = context;
    this.roles = context.workload().dependencies();
    this.launcher = new Replica(roles.launcher(), 0);
  }

  /** The results of a pass, with the launcher's put down to its workers where they explain it. */
  public static PolicyResult<List<ReplicaResult>> reclassify(
      PlanContext context, List<ReplicaResult> ended) {
    return context.workload().dependencies().hasLauncher()
        ? new LauncherPolicy(context).reclassify(ended)
        : PolicyResult.of(ended);
  }

  /**
   * Whether a gang's worker is replaced alone for now. On a lost node it is not, since nothing
   * would tell the launcher, which would hang. Nor is one that was never seen to run, since its
   * loss would not explain what the launcher does next.
   */
  public static boolean replacesAlone(PlanContext context, Replica replica) {
    return context.workload().dependencies().servesLauncher(replica)
        && context.job().spec().recovery().isAutomatic()
        && context.attempt().ran().contains(replica)
        && !context.attempt().failed().contains(replica)
        && context.podOf(replica).flatMap(pod -> LostNodePolicy.downSince(context, pod)).isEmpty()
        && new LauncherPolicy(context).runningPod().isPresent();
  }

  /** A gang's new worker would be deleted again when the launcher exits, so it waits for that. */
  public static Optional<Instant> replacementTime(PlanContext context, Replica replica) {
    return Optional.ofNullable(context.attempt().historyOf(replica).delay())
        .filter(delay -> context.job().isInGang(replica) && replacesAlone(context, replica))
        .map(delay -> delay.until().plus(USUAL_EXIT_TIME));
  }

  /** Whether a launcher has yet to start its processes in a replica's pod. */
  static boolean awaits(PlanContext context, Replica replica) {
    RoleDependencies roles = context.workload().dependencies();
    return roles.servesLauncher(replica)
        && !context.attempt().ran().contains(new Replica(roles.launcher(), 0));
  }

  /** Whether a job has a launcher that does not run, so that its workers have nothing to do. */
  static boolean areWorkersIdle(PlanContext context) {
    return context.workload().dependencies().hasLauncher()
        && new LauncherPolicy(context).runningPod().isEmpty();
  }

  private PolicyResult<List<ReplicaResult>> reclassify(List<ReplicaResult> ended) {
    ReplicaResult own =
        ended.stream().filter(result -> result.replica().equals(launcher)).findAny().orElse(null);
    if (own == null) {
      return context.attempt().succeeded().contains(launcher)
          ? PolicyResult.of(withoutFailedWorkers(ended))
          : detectHang(ended);
    }
    if (own.interrupted()) {
      return PolicyResult.of(ended);
    }
    List<ReplicaResult> others = ended.stream().filter(result -> !result.equals(own)).toList();
    if (own.is(Verdict.SUCCEEDED)) {
      return PolicyResult.of(withoutFailedWorkers(afterSuccess(own, others)));
    }
    // A worker's verdict comes first. The launcher's follows from it, in this pass or the next.
    boolean workerIsLost =
        others.stream()
                .anyMatch(
                    result ->
                        roles.servesLauncher(result.replica()) && !result.is(Verdict.SUCCEEDED))
            || context.attempt().failed().members().stream().anyMatch(roles::servesLauncher);
    return PolicyResult.of(
        workerIsLost
            ? others
            : losses()
                .filter(this::explainsAnExit)
                .findFirst()
                .map(loss -> plus(others, excused(own, loss)))
                .orElse(ended));
  }

  /** A launcher reports the failure of any rank, and some stop their workers as they finish. */
  private List<ReplicaResult> withoutFailedWorkers(List<ReplicaResult> ended) {
    return ended.stream()
        .filter(
            result ->
                !roles.servesLauncher(result.replica())
                    || result.interrupted()
                    || result.is(Verdict.SUCCEEDED))
        .toList();
  }

  /** Ranks may save a checkpoint and exit with 0 when one of them is preempted. */
  private List<ReplicaResult> afterSuccess(ReplicaResult own, List<ReplicaResult> others) {
    if (!context.job().spec().recovery().isAutomatic()) {
      return plus(others, own);
    }
    if (others.stream()
        .anyMatch(result -> result.interrupted() && roles.servesLauncher(result.replica()))) {
      // The next pass finds this loss in the history.
      return others;
    }
    return plus(others, lossBeforeSuccess().map(loss -> excused(own, loss)).orElse(own));
  }

  /**
   * A disruption that cancels the launcher's success, even if it cost a retry. Only an elastic
   * launcher can have done its work with the worker's replacement.
   */
  private Optional<Restart> lossBeforeSuccess() {
    Set<String> missed = workersThatRan(replica -> workersAreInGang() || !context.hasRun(replica));
    return losses()
        .filter(
            loss -> loss.error().isEmpty() && missed.contains(loss.pod()) && explainsAnExit(loss))
        .findFirst();
  }

  /** A launcher that is not known to be elastic, and outlives a worker for long, has hung. */
  private PolicyResult<List<ReplicaResult>> detectHang(List<ReplicaResult> ended) {
    ObservedPod pod = runningPod().orElse(null);
    Restart loss = pod == null ? null : losses().findFirst().orElse(null);
    if (pod == null || loss == null || !workersAreInGang()) {
      return PolicyResult.of(ended);
    }
    Instant due = loss.time().plus(AFTERMATH);
    if (!context.hasPassed(due)) {
      return PolicyResult.of(ended).after(List.of(new FollowUp.RequeueAt(due)));
    }
    Reason reason = new LauncherReason(loss, AFTERMATH);
    return PolicyResult.of(
        plus(ended, new ReplicaResult(Verdict.DISRUPTED, pod, due, reason).asInterrupted(null)));
  }

  /** The workers that were replaced in this attempt, once the launcher's pod existed. */
  private Stream<Restart> losses() {
    Instant since = context.podOf(launcher).map(ObservedPod::created).orElse(Instant.MAX);
    List<Restart> restarts =
        context.recovery().history().stream()
            .filter(
                restart ->
                    restart.attempt() == context.attempt().number()
                        && !restart.time().isBefore(since))
            .toList();
    if (restarts.isEmpty()) {
      return Stream.empty();
    }
    // A worker that failed before it had run was retried alone, and the launcher never had it.
    Set<String> workers = workersThatRan(replica -> true);
    return restarts.stream()
        .filter(restart -> workers.contains(restart.pod()) && !predatesLaunch(restart));
  }

  private boolean predatesLaunch(Restart restart) {
    return context
        .podOf(launcher)
        .flatMap(
            pod ->
                context
                    .roleOf(launcher)
                    .flatMap(role -> pod.state().container(role.template().mainContainer())))
        .map(main -> main.ended() == null ? main.started() : main.ended().started())
        .filter(started -> restart.time().isBefore(started))
        .isPresent();
  }

  /** A gang's launcher is restarted after the aftermath anyway, so there any loss explains it. */
  private boolean explainsAnExit(Restart loss) {
    Instant exit =
        context
            .roleOf(launcher)
            .flatMap(role -> context.podOf(launcher).flatMap(pod -> PodExit.of(role, pod)))
            .map(PodExit::time)
            .orElse(context.now());
    return workersAreInGang() || exit.isBefore(loss.time().plus(AFTERMATH));
  }

  private boolean workersAreInGang() {
    return context.job().spec().recovery().gang().containsAll(roles.training());
  }

  private Optional<ObservedPod> runningPod() {
    return context
        .roleOf(launcher)
        .flatMap(
            role ->
                context
                    .podOf(launcher)
                    .filter(
                        pod ->
                            pod.isRunning()
                                && !pod.isDeleting()
                                && PodExit.of(role, pod).isEmpty()));
  }

  /** The names of their pods, including those that an edit has since taken out of the job. */
  private Set<String> workersThatRan(Predicate<Replica> condition) {
    return context.attempt().ran().members().stream()
        .filter(replica -> roles.servesLauncher(replica) && condition.test(replica))
        .map(context.job().id()::nameOf)
        .collect(toSet());
  }

  private static ReplicaResult excused(ReplicaResult result, Restart loss) {
    return new ReplicaResult(
        Verdict.DISRUPTED,
        result.replica(),
        result.pod(),
        result.time(),
        new LauncherReason(loss, null),
        true,
        null,
        null);
  }

  private static List<ReplicaResult> plus(List<ReplicaResult> results, ReplicaResult more) {
    return Stream.concat(results.stream(), Stream.of(more))
        .sorted(ReplicaResult.EARLIEST_FIRST)
        .toList();
  }
}
