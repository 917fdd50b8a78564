package io.coxswain.plan.failure;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.Setting;
import io.coxswain.model.Settings;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges one pod: whether it has ended, and what that means under its role's policy. */
public final class PodClassifier {

  private static final int FIRST_SIGNAL_CODE = 128;

  private PodClassifier() {}

  static Optional<ReplicaResult> of(PlanContext context, Role role, ObservedPod pod) {
    PodExit exit = exitOf(role, pod).orElse(null);
    Optional<String> disruption = DisruptionDetector.of(context, pod, exit);
    if (disruption.isPresent()) {
      return Optional.of(disrupted(context, role, pod, exit, disruption.get()));
    }
    if (exit == null) {
      return Optional.empty();
    }
    if (exit.success() && mustKeepServing(context.job(), role, pod)) {
      return Optional.of(
          ending(
              context,
              Verdict.RETRYABLE,
              pod,
              exit,
              "exited with 0, but its restartPolicy is Always"));
    }
    return Optional.of(
        exit.success()
            ? ending(context, Verdict.SUCCEEDED, pod, exit, "succeeded")
            : ending(
                context,
                ofFailure(context.job(), role, exit.code()),
                pod,
                exit,
                "failed: " + exit.detail()));
  }

  /** A pod of which nothing is left but the record that it was launched. */
  public static ReplicaResult vanished(PlanContext context, Role role, Replica replica) {
    String pod = context.job().id().nameOf(replica);
    return new ReplicaResult(
            ofDisruption(context.job(), role, null),
            replica,
            pod,
            "",
            context.now(),
            ReplicaResult.subject(pod, "") + " vanished")
        .asInterruption(null);
  }

  /** What a pod does once it is told to stop says nothing about its work. */
  public static Optional<PodExit> exitOf(Role role, ObservedPod pod) {
    PodState interrupted = pod.deletion() == null ? null : pod.deletion().stateAtRequest();
    PodState state = requireNonNullElse(interrupted, pod.state());
    // Outside a gang the kubelet would have restarted such a container, so the gang restarts for
    // it.
    boolean lostItsRestarts =
        pod.gangMember() && role.restartPolicy().forKubelet() != RestartPolicy.NEVER;
    return PodExit.of(state, pod.restartPolicy(), role.template())
        .or(
            () ->
                lostItsRestarts
                    ? PodExit.ofAnyContainer(state, pod.restartPolicy(), role.template())
                    : Optional.empty());
  }

  public static ReplicaResult ending(
      PlanContext context, Verdict verdict, ObservedPod pod, @Nullable PodExit exit, String what) {
    Instant time = requireNonNullElse(exit == null ? null : exit.time(), context.now());
    return new ReplicaResult(
        verdict,
        pod.replica(),
        pod.name(),
        pod.node(),
        time,
        ReplicaResult.subject(pod.name(), pod.node()) + " " + what);
  }

  /** A parameter server that its kubelet would have started again, were it not in a gang. */
  private static boolean mustKeepServing(Job job, Role role, ObservedPod pod) {
    return pod.gangMember()
        && role.restartPolicy() == RestartPolicy.ALWAYS
        && job.workload().dependencies().hasParameterServers()
        && job.workload().dependencies().gang().contains(role.key())
        && !role.key().equals(job.workload().successRole());
  }

  private static ReplicaResult disrupted(
      PlanContext context, Role role, ObservedPod pod, @Nullable PodExit exit, String what) {
    Verdict verdict =
        ofDisruption(context.job(), role, exit == null || exit.success() ? null : exit.code());
    ReplicaResult result = ending(context, verdict, pod, exit, what);
    boolean rationed =
        verdict == Verdict.DISRUPTED && role.importance() != Role.Importance.AUXILIARY;
    return result.asInterruption(rationed ? KubeletDisruption.of(pod).orElse(null) : null);
  }

  private static Verdict ofDisruption(Job job, Role role, @Nullable Integer code) {
    return DisruptionDetector.areFree(job) ? Verdict.DISRUPTED : ofFailure(job, role, code);
  }

  private static Verdict ofFailure(Job job, Role role, @Nullable Integer code) {
    if (role.importance() == Role.Importance.AUXILIARY) {
      return Verdict.DISRUPTED;
    }
    return switch (role.restartPolicy()) {
      case ALWAYS, ON_FAILURE, REPLACE -> Verdict.RETRYABLE;
      case NEVER ->
          role.importance() == Role.Importance.OPTIONAL ? Verdict.TOLERATED : Verdict.PERMANENT;
      case EXIT_CODE ->
          code == null || isRetryable(job.spec().settings(), code)
              ? Verdict.RETRYABLE
              : Verdict.PERMANENT;
    };
  }

  private static boolean isRetryable(Settings settings, int code) {
    boolean retry = settings.get(Setting.RETRY_EXIT_CODES).contains(code);
    boolean fatal = settings.get(Setting.FATAL_EXIT_CODES).contains(code);
    if (retry && fatal) {
      // The list that was set nearer to the job wins.
      return settings
              .origin(Setting.RETRY_EXIT_CODES)
              .compareTo(settings.origin(Setting.FATAL_EXIT_CODES))
          > 0;
    }
    return retry || (!fatal && code >= FIRST_SIGNAL_CODE);
  }
}
