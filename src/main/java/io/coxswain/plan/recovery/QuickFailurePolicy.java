package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.Verdict;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import io.coxswain.plan.recovery.LateReplicas.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the retries of a job that has no {@code backoffLimit}. A program that fails soon after
 * each start has a bug, while one that fails once a day has bad luck and should go on.
 *
 * <p>Failures are counted for the gang as a whole, and separately for each replica that restarts
 * alone. So many replicas of a wide job can each fail once.
 */
public final class QuickFailurePolicy {
  private static final int LIMIT = 7;
  private static final Duration QUICK = Duration.ofMinutes(10);

  /** The delays before this many restarts add up to over eight minutes, enough to pull an image. */
  private static final int RESTARTS_FOR_AN_IMAGE_PULL = 10;

  private final PlanContext context;

  /** All replicas of a wide job may fail together, so this is worked out at most once. */
  private @Nullable LateReplicas lateReplicas;

  public QuickFailurePolicy(PlanContext context) {
    this.context = context;
  }

  /** Makes a retryable failure permanent if it is one too many. */
  public ReplicaResult reclassify(ReplicaResult result, boolean restartsGang) {
    if (!result.is(Verdict.RETRYABLE)) {
      return result;
    }
    int before =
        restartsGang
            ? context.attempt().quickFailures()
            : context.attempt().historyOf(result.replica()).quickFailures();
    return before + 1 >= LIMIT && countAfter(before, result, restartsGang) >= LIMIT
        ? result.withVerdict(Verdict.PERMANENT, tooMany(result.reason()))
        : result;
  }

  /** The gang's count once it has restarted for a cause. */
  int countForGang(ReplicaResult cause) {
    return countAfter(context.attempt().quickFailures(), cause, true);
  }

  /** A replica's count once its pod has been replaced for a cause. */
  int countForReplica(Replica replica, ReplicaResult cause) {
    return countAfter(context.attempt().historyOf(replica).quickFailures(), cause, false);
  }

  /** Adds to each replica's count the failures that its kubelet has retried since the last pass. */
  PlanContext countContainerFailures() {
    List<ObservedPod> pods = podsThatKubeletsRestart().filter(pod -> newExits(pod) > 0).toList();
    if (pods.isEmpty()) {
      return context;
    }
    return context.update(
        status ->
            pods.forEach(
                pod ->
                    status
                        .attempt()
                        .setQuickFailures(pod.replica(), countWithNewExits(pod), exits(pod))));
  }

  /** The job's failure, if {@link #countContainerFailures} has brought a count to the limit. */
  Optional<JobOutcome> tooManyContainerFailures() {
    return podsThatKubeletsRestart()
        .filter(pod -> context.attempt().historyOf(pod.replica()).quickFailures() >= LIMIT)
        .findFirst()
        .map(
            pod ->
                JobOutcome.failed(context.now(), tooMany(lastFailureOf(pod))).blaming(pod.name()));
  }

  private static Reason lastFailureOf(ObservedPod pod) {
    return PodEndReason.ContainerRestarted.of(pod)
        .map(Reason.class::cast)
        .orElseGet(() -> new PodEndReason.FailedWithoutDetails(PodLocation.of(pod)));
  }

  private int countAfter(int before, ReplicaResult cause, boolean restartsGang) {
    ObservedPod pod = context.podOf(cause.replica()).orElse(null);
    if (!applies() || (pod != null && !isQuick(startOf(pod), cause.time()))) {
      return 0;
    }
    return cause.is(Verdict.RETRYABLE) && !isExcusedByLatePeer(cause.replica(), restartsGang)
        ? before + 1
        : before;
  }

  private Stream<ObservedPod> podsThatKubeletsRestart() {
    if (!applies() || !context.job().isValid()) {
      return Stream.empty();
    }
    return context.livePods().stream()
        .filter(pod -> !pod.isDeleting())
        .filter(
            pod ->
                pod.restartPolicy() != RestartPolicy.NEVER
                    || context
                        .roleOf(pod.replica())
                        .filter(role -> !role.template().restartPolicies().isEmpty())
                        .isPresent());
  }

  private int countWithNewExits(ObservedPod pod) {
    int before = context.attempt().historyOf(pod.replica()).quickFailures();
    int newExits = newExits(pod);
    Termination last =
        crashedContainers(pod).stream()
            .map(Container::previous)
            .filter(Objects::nonNull)
            .max(comparing(end -> requireNonNullElse(end.time(), Instant.EPOCH)))
            .orElse(null);
    if (last != null && !last.failed()) {
      return 0;
    }
    if (isExcusedByLatePeer(pod.replica(), false)) {
      return before;
    }
    if (isQuick(pod.created(), context.now())) {
      return before + newExits;
    }
    if (last != null
        && last.started() != null
        && last.time() != null
        && isQuick(last.started(), last.time())) {
      // The pod's status shows only the last run, and any run that was missed may have been long.
      return newExits == 1 ? before + 1 : 1;
    }
    return 0;
  }

  private int newExits(ObservedPod pod) {
    return exits(pod) - context.attempt().historyOf(pod.replica()).exitsSeen();
  }

  /** A container that waits out its back-off has exited once more than it has been restarted. */
  private int exits(ObservedPod pod) {
    return crashedContainers(pod).stream()
        .mapToInt(each -> each.restarts() + (each.waiting() == null ? 0 : 1))
        .sum();
  }

  /** Injected sidecars are not the job's fault, and init containers matter only until it runs. */
  private List<Container> crashedContainers(ObservedPod pod) {
    Role role = context.roleOf(pod.replica()).orElse(null);
    if (role == null || role.importance() == Role.Importance.AUXILIARY) {
      return List.of();
    }
    Stream<Container> own =
        pod.state().phase() == Phase.PENDING
            ? pod.state().initContainers().stream()
            : pod.state().containers().stream()
                .filter(each -> role.template().containers().contains(each.name()));
    return own.filter(each -> each.restarts() > 0 || each.previous() != null).toList();
  }

  /**
   * A replica may fail only because a peer has not started. But a gang restart gives that peer a
   * new pod, so a program that fails at once would be excused every time. In a gang, a peer is
   * therefore an excuse only while it has no node, or for as long as it may be pulling its image.
   */
  private boolean isExcusedByLatePeer(Replica replica, boolean restartsGang) {
    if (lateReplicas == null) {
      lateReplicas = LateReplicas.of(context);
    }
    if (!restartsGang) {
      return lateReplicas.hasPeerUpTo(Stage.INITIALIZING, replica);
    }
    RetryDelay delay = context.attempt().delay();
    boolean mayBePulling = delay == null || delay.streak() < RESTARTS_FOR_AN_IMAGE_PULL;
    return lateReplicas.hasPeerUpTo(mayBePulling ? Stage.CREATING : Stage.UNPLACED, replica);
  }

  private Instant startOf(ObservedPod pod) {
    return context
        .roleOf(pod.replica())
        .flatMap(role -> pod.state().container(role.template().mainContainer()))
        .map(Container::started)
        .or(() -> pod.state().initContainers().stream().findFirst().map(Container::started))
        .orElse(pod.created());
  }

  private boolean applies() {
    return context.job().runPolicy().backoffLimit() == null;
  }

  private static boolean isQuick(Instant start, Instant end) {
    return end.isBefore(start.plus(QUICK));
  }

  private static Reason tooMany(Reason failure) {
    return new OutcomeReason.RepeatedFailures(failure, LIMIT, QUICK);
  }
}
