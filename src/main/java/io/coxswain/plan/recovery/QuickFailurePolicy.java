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
import io.coxswain.model.status.AttemptStatus.Delay;
import io.coxswain.model.status.AttemptStatus.Lineage;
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
  static int after(PlanContext pass, ReplicaResult ending, int before, boolean restartsAll) {
    if (!applies(pass)) {
      return 0;
    }
    ObservedPod pod = pass.children().podOf(ending.replica()).orElse(null);
    if (pod != null && !isQuick(startOf(pass, pod), ending.time())) {
      return 0;
    }
    return ending.is(Verdict.RETRYABLE) && !waitsForPeer(pass, ending.replica(), restartsAll)
        ? before + 1
        : before;
  }

  /** Makes a retryable failure permanent if it is one too many. */
  public static ReplicaResult judge(PlanContext pass, ReplicaResult ending, boolean restartsAll) {
    RecoveryStatusBuilder journal = pass.journal();
    int before =
        restartsAll ? journal.quickFailures() : journal.lineageOf(ending.replica()).quickFailures();
    return ending.is(Verdict.RETRYABLE)
            && before + 1 >= LIMIT
            && after(pass, ending, before, restartsAll) >= LIMIT
        ? ending.judged(Verdict.PERMANENT, explain(ending.cause()))
        : ending;
  }

  /** Counts the failures that kubelets retry in place, and ends the job at one too many. */
  public static Optional<JobOutcome> inPlace(PlanContext pass) {
    if (!applies(pass) || !pass.job().isValid()) {
      return Optional.empty();
    }
    for (ObservedPod pod : pass.children().livePods()) {
      if (isRestartedInPlace(pass, pod) && !pod.isDeleting() && countInPlace(pass, pod) >= LIMIT) {
        String cause =
            PodWaitingReason.lastRestart(pod)
                .orElse(ReplicaResult.subject(pod.name(), pod.node()) + " failed");
        return Optional.of(JobOutcome.failed(pass.now(), explain(cause)));
      }
    }
    return Optional.empty();
  }

  private static boolean isRestartedInPlace(PlanContext pass, ObservedPod pod) {
    return pod.restartPolicy() != RestartPolicy.NEVER
        || pass.job()
            .workload()
            .role(pod.replica().role())
            .filter(role -> !role.template().restartPolicies().isEmpty())
            .isPresent();
  }

  private static int countInPlace(PlanContext pass, ObservedPod pod) {
    Lineage lineage = pass.journal().lineageOf(pod.replica());
    List<Container> crashed = crashedContainers(pass, pod);
    // A container that waits out its back-off has exited once more than it has been restarted.
    int exits =
        crashed.stream().mapToInt(each -> each.restarts() + (each.waiting() == null ? 0 : 1)).sum();
    int unseen = exits - lineage.exitsSeen();
    if (unseen <= 0) {
      return lineage.quickFailures();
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
    } else if (waitsForPeer(pass, pod.replica(), false)) {
      count = lineage.quickFailures();
    } else if (isQuick(pod.created(), pass.now())) {
      count = lineage.quickFailures() + unseen;
    } else if (last != null
        && last.started() != null
        && last.time() != null
        && isQuick(last.started(), last.time())) {
      // Only the last run is on record, and any that was not seen may have been a long one.
      count = unseen == 1 ? lineage.quickFailures() + 1 : 1;
    } else {
      count = 0;
    }
    pass.journal().noteQuickFailures(pod.replica(), count, exits);
    return count;
  }

  /** Injected sidecars are not the job's fault, and init containers matter only until it runs. */
  private static List<Container> crashedContainers(PlanContext pass, ObservedPod pod) {
    Role role = pass.job().workload().role(pod.replica().role()).orElse(null);
    if (role == null || role.stake() == Role.Stake.AUXILIARY) {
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
  private static boolean waitsForPeer(PlanContext pass, Replica replica, boolean restartsAll) {
    if (!restartsAll) {
      return pass.late().hasPeerUpTo(Stage.INITIALIZING, replica);
    }
    int restarts = pass.journal().attemptDelay().map(Delay::streak).orElse(0);
    return pass.late()
        .hasPeerUpTo(restarts < RESTARTS_FOR_A_PULL ? Stage.CREATING : Stage.UNPLACED, replica);
  }

  private static Instant startOf(PlanContext pass, ObservedPod pod) {
    return pass.job()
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

  private static boolean applies(PlanContext pass) {
    return pass.job().runPolicy().backoffLimit() == null;
  }

  private static String explain(String cause) {
    return "%s. That is %d failures in a row, each within %s of its start; set backoffLimit to allow more"
        .formatted(cause, LIMIT, Durations.format(QUICK));
  }
}
