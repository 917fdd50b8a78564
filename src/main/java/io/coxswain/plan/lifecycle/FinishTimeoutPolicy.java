package io.coxswain.plan.lifecycle;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.ProgramError;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Implements {@code finish-timeout}. After the replicas that decide success have succeeded, the job
 * waits for its other training replicas, which may still be writing their parts of a checkpoint.
 */
public final class FinishTimeoutPolicy {
  /**
   * A program's connections close before its container ends, and times are cut to whole seconds. So
   * a peer that loses it can seem to have ended this much earlier.
   */
  private static final Duration EXIT_LAG = Duration.ofSeconds(2);

  private static final Duration SHORTEST_COLLECTIVE_TIMEOUT = Duration.ofSeconds(10);

  private FinishTimeoutPolicy() {}

  /** Stores when the replicas that decide success succeeded, which starts the wait. */
  public static PlanContext recordEndOfTraining(PlanContext context) {
    Instant stored = context.attempt().decidedAt();
    Instant time =
        SuccessPolicy.metAt(context).map(met -> requireNonNullElse(stored, met)).orElse(null);
    return Objects.equals(stored, time)
        ? context
        : context.update(status -> status.attempt().setDecidedAt(time));
  }

  /**
   * Whether a job waits at all. Beside parameter servers or a launcher it does not, as workers may
   * never exit.
   */
  public static boolean appliesTo(Job job) {
    return !job.workload().dependencies().hasParameterServers()
        && !job.workload().dependencies().hasLauncher()
        && !job.setting(Setting.FINISH_TIMEOUT).isZero();
  }

  /**
   * A failure after the end of training is not retried. It fails the job if the job was waiting for
   * that replica, unless it only lost the peers that had succeeded. It is otherwise tolerated.
   */
  public static ReplicaResult reclassify(PlanContext context, ReplicaResult result) {
    Instant trainingEnded = context.attempt().decidedAt();
    if (trainingEnded == null || !result.countsAsFailure()) {
      return result;
    }
    if (result.interrupted() && context.job().isInGang(result.replica())) {
      // A gang member's disruption cancels the successes even where it counts as a failure. It can
      // do so only if it ranks before them.
      return result.withTime(
          Collections.min(List.of(result.time(), trainingEnded.minusSeconds(1))));
    }
    if (followsFromSuccess(result.code(), result.time(), trainingEnded)) {
      return result.withVerdict(Verdict.TOLERATED, result.reason());
    }
    if (!isAfterTraining(context, result, trainingEnded)) {
      return result;
    }
    return isRequired(context, result.replica())
            && isDuringWait(context.job(), trainingEnded, result.time())
        ? result.withVerdict(
            Verdict.PERMANENT, new OutcomeReason.FailedAfterTraining(result.reason()))
        : result.withVerdict(Verdict.TOLERATED, result.reason());
  }

  /**
   * The job's failure, if a container crashed during the wait. Under {@code OnFailure} the kubelet
   * restarts it at once, so its pod looks healthy and gets no verdict.
   */
  public static Optional<JobOutcome> containerFailure(PlanContext context) {
    Instant trainingEnded = context.attempt().decidedAt();
    if (trainingEnded == null || !context.job().isValid()) {
      return Optional.empty();
    }
    for (ObservedPod pod : context.livePods()) {
      Termination crash = lastRestartOfMainContainer(context, pod).orElse(null);
      if (crash != null
          && crash.failed()
          && crash.time() != null
          && !crash.time().isBefore(trainingEnded)
          && isDuringWait(context.job(), trainingEnded, crash.time())
          && !crashedForSuccess(context, pod)) {
        ProgramError error =
            ContainerExit.latestOf(context, pod)
                .filter(exit -> exit.isOfMainContainer(context))
                .map(exit -> exit.reason().error())
                .orElse(null);
        Reason failure = new FailureReason.Failed(PodLocation.of(pod), null, "", crash, error);
        return Optional.of(
            JobOutcome.failed(crash.time(), new OutcomeReason.FailedAfterTraining(failure))
                .blaming(pod.name()));
      }
    }
    return Optional.empty();
  }

  /** Answers with the job's success once there is no replica left to wait for. */
  public static PolicyResult<JobOutcome> awaitOtherReplicas(
      PlanContext context, Classification classification, JobOutcome success) {
    Instant trainingEnded = context.attempt().decidedAt();
    if (trainingEnded == null || !appliesTo(context.job())) {
      return PolicyResult.of(success);
    }
    List<String> running =
        classification.survivingPods(context).stream()
            .filter(pod -> isAwaited(context, pod))
            .map(ObservedPod::name)
            .toList();
    if (running.isEmpty()) {
      List<String> disrupted = disruptedPods(context, classification, trainingEnded);
      List<String> victims = forgivenPods(context, classification);
      Reason reason =
          disrupted.isEmpty()
              ? success.reason()
              : new OutcomeReason.CompletedDespiteDisruptions(success.reason(), disrupted);
      return PolicyResult.of(
          success.withReason(
              victims.isEmpty()
                  ? reason
                  : new OutcomeReason.CompletedDespiteVictims(reason, victims)));
    }
    Duration timeout = context.job().setting(Setting.FINISH_TIMEOUT);
    Optional<Instant> due = Durations.after(trainingEnded, timeout);
    if (due.filter(context::hasPassed).isPresent()) {
      return PolicyResult.of(
          success.withReason(
              new OutcomeReason.FinishTimeoutExceeded(success.reason(), running, timeout)));
    }
    List<FollowUp> followUps = new ArrayList<>();
    followUps.add(
        new FollowUp.Pending(new PendingReason.Finishing(success.reason(), running, timeout)));
    due.ifPresent(time -> followUps.add(new FollowUp.RequeueAt(time)));
    return PolicyResult.waiting(List.copyOf(followUps));
  }

  /** The replicas that were disrupted since a time, and whose replacements have not run. */
  public static Stream<Replica> disruptedSince(PlanContext context, Instant time) {
    return context.workload().replicas().stream()
        .filter(
            replica -> {
              ReplicaHistory history = context.attempt().historyOf(replica);
              return history.delay() != null
                  && !history.failed()
                  && !history.delay().until().isBefore(time)
                  && !context.attempt().hasEnded(replica)
                  && !context.hasRun(replica);
            });
  }

  /** Any other failure of a required replica would have failed the job. */
  private static List<String> forgivenPods(PlanContext context, Classification classification) {
    return Stream.of(
            context.attempt().failed().members().stream(),
            classification.failed().stream()
                .filter(ReplicaResult::isVictim)
                .map(ReplicaResult::replica),
            context.livePods().stream()
                .filter(pod -> crashedForSuccess(context, pod))
                .map(ObservedPod::replica))
        .flatMap(replicas -> replicas)
        .filter(replica -> isRequired(context, replica))
        .map(context.job().id()::nameOf)
        .distinct()
        .toList();
  }

  /** None of these is a gang member, because a member's disruption cancels the success. */
  private static List<String> disruptedPods(
      PlanContext context, Classification classification, Instant since) {
    Stream<Replica> justNow =
        classification.failed().stream()
            .filter(ReplicaResult::interrupted)
            .map(ReplicaResult::replica);
    return Stream.concat(justNow, disruptedSince(context, since))
        .filter(context::trains)
        .map(context.job().id()::nameOf)
        .toList();
  }

  private static Optional<Termination> lastRestartOfMainContainer(
      PlanContext context, ObservedPod pod) {
    if (pod.restartPolicy() != RestartPolicy.ON_FAILURE
        || pod.isDeleting()
        || !isRequired(context, pod.replica())) {
      return Optional.empty();
    }
    return context
        .roleOf(pod.replica())
        .flatMap(role -> pod.state().container(role.template().mainContainer()))
        .map(Container::previous);
  }

  private static boolean isAwaited(PlanContext context, ObservedPod pod) {
    Replica replica = pod.replica();
    // Just after a takeover, the status can know that a gang member runs before the cache does.
    boolean hasRun =
        pod.hasRun()
            || (context.job().isInGang(replica) && context.attempt().ran().contains(replica));
    return hasRun
        && context.workload().includes(replica)
        && context.trains(replica)
        && pod.restartPolicy() != RestartPolicy.ALWAYS
        && !crashedForSuccess(context, pod);
  }

  /** Whether a kubelet has restarted a container that now waits for peers that have finished. */
  private static boolean crashedForSuccess(PlanContext context, ObservedPod pod) {
    Instant trainingEnded = context.attempt().decidedAt();
    ContainerExit exit = ContainerExit.latestOf(context, pod).orElse(null);
    Termination crash = exit == null ? null : exit.termination();
    return trainingEnded != null
        && exit != null
        && crash != null
        && crash.time() != null
        && followsFromSuccess(exit.reason().code(), crash.time(), trainingEnded);
  }

  /** A collective that times out soon after training has ended was stuck before that. */
  private static boolean followsFromSuccess(
      ReasonCode failure, Instant time, Instant trainingEnded) {
    return failure == ReasonCode.PEER_LOST
        ? !time.isBefore(trainingEnded.minus(EXIT_LAG))
        : failure.blamesPeer() && !time.isBefore(trainingEnded.plus(SHORTEST_COLLECTIVE_TIMEOUT));
  }

  private static boolean isAfterTraining(
      PlanContext context, ReplicaResult result, Instant trainingEnded) {
    if (!context.job().isInGang(result.replica())) {
      // What is reported later counts as later, whatever the clocks of two nodes say.
      return context.storedAttempt().decidedAt() != null || !result.time().isBefore(trainingEnded);
    }
    // In a gang, a failure in the same second may be the reason why the others stopped.
    boolean tieIsAfter = !appliesTo(context.job()) && result.is(Verdict.PERMANENT);
    return result.time().isAfter(trainingEnded)
        || (tieIsAfter && result.time().equals(trainingEnded));
  }

  private static boolean isRequired(PlanContext context, Replica replica) {
    return context.trains(replica)
        && context.roleOf(replica).filter(role -> role.failureRule().isRequired()).isPresent();
  }

  private static boolean isDuringWait(Job job, Instant trainingEnded, Instant time) {
    return appliesTo(job) && time.isBefore(trainingEnded.plus(job.setting(Setting.FINISH_TIMEOUT)));
  }
}
