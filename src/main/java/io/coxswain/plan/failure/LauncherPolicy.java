package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.observed.ObservedPod;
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
   * would tell the launcher, which would hang.
   */
  public static boolean replacesAlone(PlanContext context, Replica replica) {
    return context.workload().dependencies().servesLauncher(replica)
        && context.job().spec().recovery().isAutomatic()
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
      return PolicyResult.of(
          withoutFailedWorkers(
              lossBeforeSuccess().map(loss -> plus(others, excused(own, loss))).orElse(ended)));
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

  /**
   * Ranks may save a checkpoint and exit with 0 when one of them is preempted. A launcher that ran
   * on until the replacement had started is taken to have done its work.
   */
  private Optional<Restart> lossBeforeSuccess() {
    if (!context.job().spec().recovery().isAutomatic()) {
      return Optional.empty();
    }
    Set<String> missing = podNames(replica -> !context.hasRun(replica));
    return losses()
        .filter(loss -> !loss.charged() && missing.contains(loss.pod()) && explainsAnExit(loss))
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
    Set<String> workers = podNames(replica -> context.attempt().ran().contains(replica));
    // A worker that failed before it had run was retried alone, and the launcher never had it.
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

  private Set<String> podNames(Predicate<Replica> condition) {
    return context.workload().replicas().stream()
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
