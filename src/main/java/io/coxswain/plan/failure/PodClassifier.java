package io.coxswain.plan.failure;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out whether a replica's pod has ended, and gives it the verdict of its role's policy. */
public final class PodClassifier {

  private PodClassifier() {}

  /** A replica's new result. There is none while its pod runs, or if its end is already stored. */
  public static PolicyResult<ReplicaResult> classify(
      PlanContext context, Role role, Replica replica) {
    AttemptStatus attempt = context.attempt();
    ObservedPod pod = context.podOf(replica).orElse(null);
    if (attempt.succeeded().contains(replica)) {
      return PolicyResult.none();
    }
    if (attempt.failed().contains(replica)) {
      return pod != null && attempt.held() != null
          ? lateDisruption(context, role, pod)
          : PolicyResult.none();
    }
    if (pod != null) {
      return classifyPod(context, role, pod);
    }
    return attempt.launched().contains(replica)
        ? vanished(context, role, replica)
        : PolicyResult.none();
  }

  /** The result for a replica whose pod is missing, and was not seen to go. */
  public static PolicyResult<ReplicaResult> vanished(
      PlanContext context, Role role, Replica replica) {
    PodLocation pod = new PodLocation(context.job().id().nameOf(replica), "");
    ReplicaResult result =
        new ReplicaResult(
            verdictOfDisruption(context.job(), role, null),
            replica,
            pod,
            context.now(),
            new PodEndReason.Lost(pod, PodEndReason.Loss.VANISHED),
            /* interrupted= */ true,
            /* limited= */ null,
            /* failure= */ null);
    return PolicyResult.of(result).after(List.of(new FollowUp.ConfirmGone(pod.name())));
  }

  /**
   * A gang's failure is held so that this can happen: Kubernetes reports that it was a disruption.
   */
  private static PolicyResult<ReplicaResult> lateDisruption(
      PlanContext context, Role role, ObservedPod pod) {
    boolean endHasTime = PodExit.of(role, pod).map(PodExit::time).isPresent();
    return classifyPod(context, role, pod)
        .filter(result -> endHasTime && result.is(Verdict.DISRUPTED));
  }

  private static PolicyResult<ReplicaResult> classifyPod(
      PlanContext context, Role role, ObservedPod pod) {
    PodExit exit = PodExit.of(role, pod).orElse(null);
    Instant time = requireNonNullElse(exit == null ? null : exit.time(), context.now());
    return DisruptionDetector.detect(context, pod, exit)
        .map(reason -> disrupted(context.job(), role, pod, exit, time, reason))
        .or(
            () ->
                InPlaceFailureDetector.detect(context, pod)
                    .map(
                        reason ->
                            new ReplicaResult(Verdict.DISRUPTED, pod, time, reason)
                                .asInterrupted(null)))
        .or(
            () ->
                exit == null
                    ? PolicyResult.none()
                    : PolicyResult.of(exited(context, role, pod, exit, time)));
  }

  private static ReplicaResult exited(
      PlanContext context, Role role, ObservedPod pod, PodExit exit, Instant time) {
    if (exit.reason() instanceof FailureReason.Failed failed) {
      Optional<LogDiagnosis> log =
          Optional.ofNullable(exit.log()).flatMap(context.observed().logs()::diagnosisOf);
      FailureReason.Failed reason = failed.withError(log.map(LogDiagnosis::error).orElse(null));
      ReplicaResult result =
          new ReplicaResult(
              RetryRules.verdictOf(context.job(), role, exit.code()),
              pod,
              time,
              reason,
              new ReplicaResult.Failure(
                  reason.inShort(),
                  exit.log(),
                  reason.error() != null
                      || log.filter(each -> each.matchesFatal() || each.matchesRetry())
                          .isPresent()));
      return log.map(each -> RetryRules.withLogPatterns(context.job(), role, result, each))
          .orElse(result);
    }
    Verdict verdict =
        LauncherPolicy.awaits(context, pod.replica())
            ? Verdict.RETRYABLE
            : context.workload().successRule().verdictOfCleanExit(role, pod.gangMember());
    return new ReplicaResult(
        verdict,
        pod,
        time,
        verdict == Verdict.SUCCEEDED
            ? exit.reason()
            : new PodEndReason.ServerExited(PodLocation.of(pod)));
  }

  private static ReplicaResult disrupted(
      Job job, Role role, ObservedPod pod, @Nullable PodExit exit, Instant time, Reason reason) {
    Verdict verdict =
        verdictOfDisruption(job, role, exit == null || exit.success() ? null : exit.code());
    Optional<KubeletDisruption> limited =
        KubeletDisruption.of(pod)
            .filter(unused -> verdict == Verdict.DISRUPTED)
            .flatMap(role.failureRule()::counted);
    return new ReplicaResult(verdict, pod, time, reason).asInterrupted(limited.orElse(null));
  }

  private static Verdict verdictOfDisruption(Job job, Role role, @Nullable Integer exitCode) {
    return DisruptionDetector.areDisruptionsFree(job)
        ? Verdict.DISRUPTED
        : RetryRules.verdictOf(job, role, exitCode);
  }
}
