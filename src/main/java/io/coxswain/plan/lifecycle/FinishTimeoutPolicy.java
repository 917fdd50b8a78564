package io.coxswain.plan.lifecycle;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.Setting;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.plan.reason.TerminationMessages;
import io.coxswain.plan.recovery.Replacements;
import io.coxswain.plan.status.StateResolver;
import io.coxswain.text.Durations;
import io.coxswain.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code finish-timeout}: the time between the success of the deciding replicas and that of the
 * job. The other ranks may still be writing their parts of a checkpoint then.
 */
public final class FinishTimeoutPolicy {
  private FinishTimeoutPolicy() {}

  /** Records when the deciding replicas succeeded, once they have. */
  public static void noteDecision(PlanContext pass) {
    RecoveryStatusBuilder journal = pass.journal();
    journal.noteDecidedAt(
        SuccessPolicy.metAt(pass).map(time -> journal.decidedAt().orElse(time)).orElse(null));
  }

  public static boolean hasBegun(PlanContext pass) {
    return pass.journal().decidedAt().isPresent();
  }

  /** Whether the stored status already says that the deciding replicas succeeded. */
  public static boolean wasDecidedEarlier(PlanContext pass) {
    return pass.job().status().ledger().attempt().decidedAt() != null;
  }

  /** Whether the job waits at all. Beside parameter servers, workers may never exit. */
  static boolean waits(Job job) {
    return !job.workload().rules().hasParameterServers()
        && !job.setting(Setting.FINISH_TIMEOUT).isZero();
  }

  /**
   * Training has ended, so a later failure is not retried. It fails the job if the job was waiting
   * for that replica, and otherwise does not matter.
   */
  public static ReplicaResult judge(PlanContext pass, ReplicaResult ending) {
    Instant decidedAt = pass.journal().decidedAt().orElse(null);
    if (decidedAt == null || !ending.isFailure()) {
      return ending;
    }
    if (ending.interrupted() && pass.job().isInGang(ending.replica())) {
      // A disruption voids the successes even where it counts as a failure, so it must come first.
      return ending.at(Collections.min(List.of(ending.time(), decidedAt.minusSeconds(1))));
    }
    if (!followsDecision(pass, ending, decidedAt)) {
      return ending;
    }
    Role role = pass.job().workload().role(ending.replica().role()).orElseThrow();
    return isVital(pass.job(), role) && isInTime(pass, ending.time())
        ? ending.judged(Verdict.PERMANENT, tooLateToRetry(ending.cause()))
        : ending.judged(Verdict.TOLERATED, ending.cause());
  }

  /** A kubelet restarts a failed container without asking, and its pod then looks healthy. */
  static Optional<JobOutcome> failureInPlace(PlanContext pass) {
    Instant decidedAt = pass.journal().decidedAt().orElse(null);
    if (decidedAt == null || !pass.job().isValid()) {
      return Optional.empty();
    }
    for (ObservedPod pod : pass.children().livePods()) {
      Role role = pass.job().workload().role(pod.replica().role()).orElse(null);
      if (role == null
          || !isVital(pass.job(), role)
          || pod.restartPolicy() != RestartPolicy.ON_FAILURE
          || pod.isDeleting()) {
        continue;
      }
      Termination crash =
          pod.state()
              .container(role.template().mainContainer())
              .map(Container::previous)
              .orElse(null);
      if (crash != null
          && crash.failed()
          && crash.time() != null
          && !crash.time().isBefore(decidedAt)
          && isInTime(pass, crash.time())) {
        String cause =
            ReplicaResult.subject(pod.name(), pod.node())
                + " failed: "
                + TerminationMessages.describe(crash);
        return Optional.of(JobOutcome.failed(crash.time(), tooLateToRetry(cause)));
      }
    }
    return Optional.empty();
  }

  /** The job's success, unless it still waits for a replica. */
  static Optional<JobOutcome> await(PlanContext pass, Classification review, JobOutcome success) {
    Instant decidedAt = pass.journal().decidedAt().orElse(null);
    if (decidedAt == null || !waits(pass.job())) {
      return Optional.of(success);
    }
    List<String> running =
        review.unjudgedPods(pass).stream()
            .filter(pod -> isAwaited(pass, pod))
            .map(ObservedPod::name)
            .toList();
    Duration timeout = pass.job().setting(Setting.FINISH_TIMEOUT);
    if (running.isEmpty()) {
      List<String> lost = lostMeanwhile(pass, review, decidedAt);
      return Optional.of(
          lost.isEmpty()
              ? success
              : success.saying(
                  success.message() + ". Disrupted before they could end: " + Words.some(lost)));
    }
    if (Durations.after(decidedAt, timeout).filter(pass::reached).isPresent()) {
      return Optional.of(
          success.saying(
              "%s. %s did not end within the finish-timeout of %s"
                  .formatted(success.message(), Words.some(running), Durations.format(timeout))));
    }
    pass.blockedBy(
        Obstacle.FINISHING,
        () ->
            "%s. Waiting for %s to end (finish-timeout: %s)"
                .formatted(success.message(), Words.some(running), Durations.format(timeout)));
    return Optional.empty();
  }

  /**
   * Only replicas that restart alone can be among these, since the loss of a member voids success.
   */
  private static List<String> lostMeanwhile(
      PlanContext pass, Classification review, Instant decidedAt) {
    Stream<Replica> now =
        review.setbacks().stream().filter(ReplicaResult::interrupted).map(ReplicaResult::replica);
    return Stream.concat(now, Replacements.disruptedSince(pass, decidedAt))
        .filter(pass.job().workload().rules()::trains)
        .map(pass.job().id()::nameOf)
        .toList();
  }

  private static boolean isAwaited(PlanContext pass, ObservedPod pod) {
    Job job = pass.job();
    // Just after a takeover, the status can know that a member runs before the cache does.
    boolean hasRun =
        StateResolver.hasRun(pod)
            || (job.isInGang(pod.replica()) && pass.journal().ran().contains(pod.replica()));
    return hasRun
        && job.workload().includes(pod.replica())
        && job.workload().rules().trains(pod.replica())
        && pod.restartPolicy() != RestartPolicy.ALWAYS;
  }

  /**
   * In a gang, a failure in the same second may be the reason why the others stopped. Outside one,
   * what is reported later counts as later, whatever the clocks of two nodes say.
   */
  private static boolean followsDecision(
      PlanContext pass, ReplicaResult ending, Instant decidedAt) {
    if (!pass.job().isInGang(ending.replica())) {
      return wasDecidedEarlier(pass) || !ending.time().isBefore(decidedAt);
    }
    boolean tieFollows = !waits(pass.job()) && ending.is(Verdict.PERMANENT);
    return ending.time().isAfter(decidedAt) || (tieFollows && ending.time().equals(decidedAt));
  }

  private static boolean isVital(Job job, Role role) {
    return role.stake() == Role.Stake.VITAL
        && job.workload().rules().training().contains(role.key());
  }

  private static boolean isInTime(PlanContext pass, Instant time) {
    return waits(pass.job())
        && time.isBefore(
            pass.journal()
                .decidedAt()
                .orElseThrow()
                .plus(pass.job().setting(Setting.FINISH_TIMEOUT)));
  }

  private static String tooLateToRetry(String cause) {
    return cause
        + ". Training had already ended, so it is not retried, and its output may be incomplete";
  }
}
