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
  public static void noteDecision(PlanContext context) {
    RecoveryStatusBuilder journal = context.journal();
    journal.noteDecidedAt(
        SuccessPolicy.metAt(context).map(time -> journal.decidedAt().orElse(time)).orElse(null));
  }

  public static boolean hasBegun(PlanContext context) {
    return context.journal().decidedAt().isPresent();
  }

  /** Whether the stored status already says that the deciding replicas succeeded. */
  public static boolean wasDecidedEarlier(PlanContext context) {
    return context.job().status().recovery().attempt().decidedAt() != null;
  }

  /** Whether the job waits at all. Beside parameter servers, workers may never exit. */
  static boolean waits(Job job) {
    return !job.workload().dependencies().hasParameterServers()
        && !job.setting(Setting.FINISH_TIMEOUT).isZero();
  }

  /**
   * Training has ended, so a later failure is not retried. It fails the job if the job was waiting
   * for that replica, and otherwise does not matter.
   */
  public static ReplicaResult judge(PlanContext context, ReplicaResult result) {
    Instant decidedAt = context.journal().decidedAt().orElse(null);
    if (decidedAt == null || !result.isFailure()) {
      return result;
    }
    if (result.interrupted() && context.job().isInGang(result.replica())) {
      // A disruption voids the successes even where it counts as a failure, so it must come first.
      return result.at(Collections.min(List.of(result.time(), decidedAt.minusSeconds(1))));
    }
    if (!followsDecision(context, result, decidedAt)) {
      return result;
    }
    Role role = context.job().workload().role(result.replica().role()).orElseThrow();
    return isVital(context.job(), role) && isInTime(context, result.time())
        ? result.judged(Verdict.PERMANENT, tooLateToRetry(result.cause()))
        : result.judged(Verdict.TOLERATED, result.cause());
  }

  /** A kubelet restarts a failed container without asking, and its pod then looks healthy. */
  static Optional<JobOutcome> failureInPlace(PlanContext context) {
    Instant decidedAt = context.journal().decidedAt().orElse(null);
    if (decidedAt == null || !context.job().isValid()) {
      return Optional.empty();
    }
    for (ObservedPod pod : context.children().livePods()) {
      Role role = context.job().workload().role(pod.replica().role()).orElse(null);
      if (role == null
          || !isVital(context.job(), role)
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
          && isInTime(context, crash.time())) {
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
  static Optional<JobOutcome> await(
      PlanContext context, Classification review, JobOutcome success) {
    Instant decidedAt = context.journal().decidedAt().orElse(null);
    if (decidedAt == null || !waits(context.job())) {
      return Optional.of(success);
    }
    List<String> running =
        review.unjudgedPods(context).stream()
            .filter(pod -> isAwaited(context, pod))
            .map(ObservedPod::name)
            .toList();
    Duration timeout = context.job().setting(Setting.FINISH_TIMEOUT);
    if (running.isEmpty()) {
      List<String> lost = lostMeanwhile(context, review, decidedAt);
      return Optional.of(
          lost.isEmpty()
              ? success
              : success.saying(
                  success.message()
                      + ". Disrupted before they could end: "
                      + Words.firstFew(lost)));
    }
    if (Durations.after(decidedAt, timeout).filter(context::reached).isPresent()) {
      return Optional.of(
          success.saying(
              "%s. %s did not end within the finish-timeout of %s"
                  .formatted(
                      success.message(), Words.firstFew(running), Durations.format(timeout))));
    }
    context.blockedBy(
        Obstacle.FINISHING,
        () ->
            "%s. Waiting for %s to end (finish-timeout: %s)"
                .formatted(success.message(), Words.firstFew(running), Durations.format(timeout)));
    return Optional.empty();
  }

  /**
   * Only replicas that restart alone can be among these, since the loss of a member voids success.
   */
  private static List<String> lostMeanwhile(
      PlanContext context, Classification review, Instant decidedAt) {
    Stream<Replica> now =
        review.setbacks().stream().filter(ReplicaResult::interrupted).map(ReplicaResult::replica);
    return Stream.concat(now, Replacements.disruptedSince(context, decidedAt))
        .filter(context.job().workload().dependencies()::trains)
        .map(context.job().id()::nameOf)
        .toList();
  }

  private static boolean isAwaited(PlanContext context, ObservedPod pod) {
    Job job = context.job();
    // Just after a takeover, the status can know that a member runs before the cache does.
    boolean hasRun =
        StateResolver.hasRun(pod)
            || (job.isInGang(pod.replica()) && context.journal().ran().contains(pod.replica()));
    return hasRun
        && job.workload().includes(pod.replica())
        && job.workload().dependencies().trains(pod.replica())
        && pod.restartPolicy() != RestartPolicy.ALWAYS;
  }

  /**
   * In a gang, a failure in the same second may be the reason why the others stopped. Outside one,
   * what is reported later counts as later, whatever the clocks of two nodes say.
   */
  private static boolean followsDecision(
      PlanContext context, ReplicaResult result, Instant decidedAt) {
    if (!context.job().isInGang(result.replica())) {
      return wasDecidedEarlier(context) || !result.time().isBefore(decidedAt);
    }
    boolean tieFollows = !waits(context.job()) && result.is(Verdict.PERMANENT);
    return result.time().isAfter(decidedAt) || (tieFollows && result.time().equals(decidedAt));
  }

  private static boolean isVital(Job job, Role role) {
    return role.importance() == Role.Importance.REQUIRED
        && job.workload().dependencies().training().contains(role.key());
  }

  private static boolean isInTime(PlanContext context, Instant time) {
    return waits(context.job())
        && time.isBefore(
            context
                .journal()
                .decidedAt()
                .orElseThrow()
                .plus(context.job().setting(Setting.FINISH_TIMEOUT)));
  }

  private static String tooLateToRetry(String cause) {
    return cause
        + ". Training had already ended, so it is not retried, and its output may be incomplete";
  }
}
