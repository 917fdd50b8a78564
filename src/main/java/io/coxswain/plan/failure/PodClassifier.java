package io.coxswain.plan.failure;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.Setting;
import io.coxswain.model.Settings;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out whether a replica's pod has ended, and gives it the verdict of its role's policy. */
public final class PodClassifier {
  private static final int FIRST_SIGNAL_CODE = 128;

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
            /* limited= */ null);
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
                exit == null
                    ? PolicyResult.none()
                    : PolicyResult.of(exited(context.job(), role, pod, exit, time)));
  }

  private static ReplicaResult exited(
      Job job, Role role, ObservedPod pod, PodExit exit, Instant time) {
    if (!exit.success()) {
      return new ReplicaResult(verdictOfFailure(job, role, exit.code()), pod, time, exit.reason());
    }
    return mustKeepServing(job, role, pod)
        ? new ReplicaResult(
            Verdict.RETRYABLE, pod, time, new PodEndReason.ServerExited(PodLocation.of(pod)))
        : new ReplicaResult(Verdict.SUCCEEDED, pod, time, exit.reason());
  }

  private static ReplicaResult disrupted(
      Job job, Role role, ObservedPod pod, @Nullable PodExit exit, Instant time, Reason reason) {
    Verdict verdict =
        verdictOfDisruption(job, role, exit == null || exit.success() ? null : exit.code());
    boolean isLimited =
        verdict == Verdict.DISRUPTED && role.importance() != Role.Importance.AUXILIARY;
    return new ReplicaResult(verdict, pod, time, reason)
        .asInterrupted(isLimited ? KubeletDisruption.of(pod).orElse(null) : null);
  }

  /**
   * Whether a pod is a parameter server that its kubelet would restart if it were not in a gang.
   */
  private static boolean mustKeepServing(Job job, Role role, ObservedPod pod) {
    return pod.gangMember()
        && role.restartPolicy() == RestartPolicy.ALWAYS
        && job.workload().dependencies().hasParameterServers()
        && job.workload().dependencies().gang().contains(role.key())
        && !role.key().equals(job.workload().successRole());
  }

  private static Verdict verdictOfDisruption(Job job, Role role, @Nullable Integer exitCode) {
    return DisruptionDetector.areDisruptionsFree(job)
        ? Verdict.DISRUPTED
        : verdictOfFailure(job, role, exitCode);
  }

  private static Verdict verdictOfFailure(Job job, Role role, @Nullable Integer exitCode) {
    if (role.importance() == Role.Importance.AUXILIARY) {
      return Verdict.DISRUPTED;
    }
    return switch (role.restartPolicy()) {
      case ALWAYS, ON_FAILURE, REPLACE -> Verdict.RETRYABLE;
      case NEVER ->
          role.importance() == Role.Importance.OPTIONAL ? Verdict.TOLERATED : Verdict.PERMANENT;
      case EXIT_CODE ->
          exitCode == null || isRetryable(job.spec().settings(), exitCode)
              ? Verdict.RETRYABLE
              : Verdict.PERMANENT;
    };
  }

  private static boolean isRetryable(Settings settings, int exitCode) {
    boolean retry = settings.get(Setting.RETRY_EXIT_CODES).contains(exitCode);
    boolean fatal = settings.get(Setting.FATAL_EXIT_CODES).contains(exitCode);
    if (retry && fatal) {
      // A job's annotation wins over its namespace's default, and that over the cluster's.
      return settings
              .origin(Setting.RETRY_EXIT_CODES)
              .compareTo(settings.origin(Setting.FATAL_EXIT_CODES))
          > 0;
    }
    return retry || (!fatal && exitCode >= FIRST_SIGNAL_CODE);
  }
}
