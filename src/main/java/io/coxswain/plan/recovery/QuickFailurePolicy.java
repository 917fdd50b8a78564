package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.recovery.LateReplicas.Stage;
import io.coxswain.plan.status.PodWaitingReason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Bounds the retries of a job that has no {@code backoffLimit}. A program that fails soon after
 * each start has a bug, while one that fails once a day has bad luck and should go on.
 *
 * <p>Failures are counted for the gang as a whole, and for each replica that restarts alone. So
 * many replicas of a wide job can each fail once.
 */
public final class QuickFailurePolicy {
  private static final int LIMIT = 7;
  private static final Duration QUICK = Duration.ofMinutes(10);

  /**
   * The delays before this many restarts add up to over eight minutes, in which to pull an image.
   */
  private static final int RESTARTS_FOR_A_PULL = 10;

  private QuickFailurePolicy() {}

  /** How many failures in a row there have been, once a setback is added to those before. */
  static int after(PlanContext context, ReplicaResult result, int before, boolean restartsAll) {
    if (!applies(context)) {
      return 0;
    }
    ObservedPod pod = context.children().podOf(result.replica()).orElse(null);
    if (pod != null && !isQuick(startOf(context, pod), result.time())) {
      return 0;
    }
    return result.is(Verdict.RETRYABLE) && !waitsForPeer(context, result.replica(), restartsAll)
        ? before + 1
        : before;
  }

  /** Makes a retryable failure permanent if it is one too many. */
  public static ReplicaResult judge(
      PlanContext context, ReplicaResult result, boolean restartsAll) {
    RecoveryStatusBuilder journal = context.journal();
    int before =
        restartsAll ? journal.quickFailures() : journal.lineageOf(result.replica()).quickFailures();
    return result.is(Verdict.RETRYABLE)
            && before + 1 >= LIMIT
            && after(context, result, before, restartsAll) >= LIMIT
        ? result.judged(Verdict.PERMANENT, explain(result.cause()))
        : result;
  }

  /** Counts the failures that kubelets retry in place, and ends the job at one too many. */
  public static Optional<JobOutcome> inPlace(PlanContext context) {
    if (!applies(context) || !context.job().isValid()) {
      return Optional.empty();
    }
    for (ObservedPod pod : context.children().livePods()) {
      if (isRestartedInPlace(context, pod)
          && !pod.isDeleting()
          && countInPlace(context, pod) >= LIMIT) {
        String cause =
            PodWaitingReason.lastRestart(pod)
                .orElse(ReplicaResult.subject(pod.name(), pod.node()) + " failed");
        return Optional.of(JobOutcome.failed(context.now(), explain(cause)));
      }
    }
    return Optional.empty();
  }

  private static boolean isRestartedInPlace(PlanContext context, ObservedPod pod) {
    return pod.restartPolicy() != RestartPolicy.NEVER
        || context
            .job()
            .workload()
            .role(pod.replica().role())
            .filter(role -> !role.template().restartPolicies().isEmpty())
            .isPresent();
  }

  private static int countInPlace(PlanContext context, ObservedPod pod) {
    ReplicaHistory history = context.journal().lineageOf(pod.replica());
    List<Container> crashed = crashedContainers(context, pod);
    // A container that waits out its back-off has exited once more than it has been restarted.
    int exits =
        crashed.stream().mapToInt(each -> each.restarts() + (each.waiting() == null ? 0 : 1)).sum();
    int unseen = exits - history.exitsSeen();
    if (unseen <= 0) {
      return history.quickFailures();
    }
    Termination last =
        crashed.stream()
            .map(Container::previous)
            .filter(Objects::nonNull)
            .max(comparing(end -> requireNonNullElse(end.time(), Instant.EPOCH)))
            .orElse(null);
    int count;
    if (last != null && !last.failed()) {
      count = 0;
    } else if (waitsForPeer(context, pod.replica(), false)) {
      count = history.quickFailures();
    } else if (isQuick(pod.created(), context.now())) {
      count = history.quickFailures() + unseen;
    } else if (last != null
        && last.started() != null
        && last.time() != null
        && isQuick(last.started(), last.time())) {
      // Only the last run is on record, and any that was not seen may have been a long one.
      count = unseen == 1 ? history.quickFailures() + 1 : 1;
    } else {
      count = 0;
    }
    context.journal().noteQuickFailures(pod.replica(), count, exits);
    return count;
  }

  /** Injected sidecars are not the job's fault, and init containers matter only until it runs. */
  private static List<Container> crashedContainers(PlanContext context, ObservedPod pod) {
    Role role = context.job().workload().role(pod.replica().role()).orElse(null);
    if (role == null || role.importance() == Role.Importance.AUXILIARY) {
      return List.of();
    }
    Stream<Container> own =
        pod.state().phase() == PodState.Phase.PENDING
            ? pod.state().initContainers().stream()
            : pod.state().containers().stream()
                .filter(each -> role.template().containers().contains(each.name()));
    return own.filter(each -> each.restarts() > 0 || each.previous() != null).toList();
  }

  /**
   * Whether a peer that has not started excuses a failure. A gang restart gives that peer a new
   * pod, so a program that fails at once would be excused each time. Only a pulled image outlives
   * the pod.
   */
  private static boolean waitsForPeer(PlanContext context, Replica replica, boolean restartsAll) {
    if (!restartsAll) {
      return context.late().hasPeerUpTo(Stage.INITIALIZING, replica);
    }
    int restarts = context.journal().attemptDelay().map(RetryDelay::streak).orElse(0);
    return context
        .late()
        .hasPeerUpTo(restarts < RESTARTS_FOR_A_PULL ? Stage.CREATING : Stage.UNPLACED, replica);
  }

  private static Instant startOf(PlanContext context, ObservedPod pod) {
    return context
        .job()
        .workload()
        .role(pod.replica().role())
        .flatMap(role -> pod.state().container(role.template().mainContainer()))
        .map(Container::started)
        .or(() -> pod.state().initContainers().stream().findFirst().map(Container::started))
        .orElse(pod.created());
  }

  private static boolean isQuick(Instant start, Instant end) {
    return end.isBefore(start.plus(QUICK));
  }

  private static boolean applies(PlanContext context) {
    return context.job().runPolicy().backoffLimit() == null;
  }

  private static String explain(String cause) {
    return "%s. That is %d failures in a row, each within %s of its start; set backoffLimit to allow more"
        .formatted(cause, LIMIT, Durations.format(QUICK));
  }
}
