package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.rules.Verdict;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.progress.JobProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Delays a verdict until the pod's phase is final. A kubelet reports that the containers have ended
 * a second or two before it reports the phase, and only with the phase does it say that it stopped
 * them itself. In a pod that restarts in place, the restart shows that it did not. Later verdicts
 * wait as well, so that they stay in order.
 *
 * @param ready the results that need not wait
 */
public record PodPhaseDelay(List<ReplicaResult> ready, List<FollowUp> followUps) {
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);

  /** The results must come earliest first. */
  public static PodPhaseDelay of(PlanContext context, List<ReplicaResult> results) {
    boolean hurries = !results.isEmpty() && mayRestartInPlaceAtOnce(context, results);
    Instant firstDelayed =
        results.stream()
            .filter(result -> canWait(context, result) && awaitsPhase(context, result))
            .filter(result -> !(hurries && restartsGangInPlace(context, result)))
            .map(ReplicaResult::time)
            .findFirst()
            .orElse(null);
    // A success that cannot wait must not overtake a failure that may be the reason for it.
    if (firstDelayed == null
        || results.stream()
            .anyMatch(result -> result.is(Verdict.SUCCEEDED) && !canWait(context, result))) {
      return new PodPhaseDelay(results, List.of());
    }
    return new PodPhaseDelay(
        results.stream()
            .filter(result -> result.time().isBefore(firstDelayed) || !canWait(context, result))
            .toList(),
        List.of(new FollowUp.RequeueAt(firstDelayed.plus(MAX_WAIT))));
  }

  /**
   * A gang that restarts in place does not keep its peers waiting. It restarts whatever the kubelet
   * goes on to say, and the cause and the cost are then corrected. That is no remedy if the job may
   * end instead, or if its last step must be read from a log that is about to be replaced.
   */
  private static boolean mayRestartInPlaceAtOnce(PlanContext context, List<ReplicaResult> results) {
    Job job = context.job();
    Integer limit = job.runPolicy().backoffLimit();
    Set<Replica> ended = results.stream().map(ReplicaResult::replica).collect(toSet());
    return job.restartMode(context.recovery()).isInPlace()
        && (limit == null || context.recovery().retries() < limit)
        && !JobProgress.isFollowed(context)
        && context.attempt().succeeded().members().stream().noneMatch(context::trains)
        && results.stream().noneMatch(result -> result.is(Verdict.SUCCEEDED))
        && context.livePods().stream()
            .anyMatch(
                pod ->
                    pod.isRunning()
                        && job.isInGang(pod.replica())
                        && !ended.contains(pod.replica()));
  }

  private static boolean restartsGangInPlace(PlanContext context, ReplicaResult result) {
    return result.is(Verdict.RETRYABLE)
        && context.job().restartsInPlace(context.recovery(), result.replica());
  }

  /** A pod that is being deleted may be gone by the next pass, so its verdict cannot wait. */
  private static boolean canWait(PlanContext context, ReplicaResult result) {
    return !result.is(Verdict.DISRUPTED)
        && context.podOf(result.replica()).filter(pod -> !pod.isDeleting()).isPresent();
  }

  private static boolean awaitsPhase(PlanContext context, ReplicaResult result) {
    ObservedPod pod = context.podOf(result.replica()).orElseThrow();
    PodState state = pod.state();
    WrapperState wrapper = pod.wrapper();
    boolean containersHaveEnded =
        !state.containers().isEmpty()
            && state.allContainers().stream().allMatch(PodPhaseDelay::hasEnded);
    boolean awaitsRestart =
        wrapper != null
            && wrapper.awaitsRestart()
            && wrapper.ends().allMatch(end -> end.time() != null);
    return !state.phase().isFinal()
        && (containersHaveEnded || awaitsRestart)
        && !context.hasPassed(result.time().plus(MAX_WAIT));
  }

  private static boolean hasEnded(Container container) {
    return container.ended() != null && container.ended().time() != null;
  }
}
