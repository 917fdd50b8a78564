package io.coxswain.plan;

import io.coxswain.job.Pod;
import io.coxswain.job.Replica;
import io.coxswain.job.RestartPolicy;
import io.coxswain.job.Role;
import io.coxswain.job.Words;
import java.time.Instant;
import java.util.Optional;

/** {@code backoffLimit}, which bounds replacements and, apart from them, restarts in place. */
final class RetryBudget {
  private RetryBudget() {}

  /** How many more failed pods may be replaced. */
  static int left(Pass pass) {
    Integer limit = pass.job().runPolicy().backoffLimit();
    return limit == null ? Integer.MAX_VALUE : limit - pass.journal().retries();
  }

  static boolean allows(Pass pass, Ending failure) {
    return failure.is(Ending.Verdict.RETRYABLE) && left(pass) > 0;
  }

  static Outcome spent(Pass pass, Instant time, String cause) {
    return Outcome.failed(
        time,
        "No retry is left of backoffLimit " + pass.job().runPolicy().backoffLimit() + ". " + cause);
  }

  /** Kubeflow's rule, under which 0 and 1 both allow no restart in place. */
  static Optional<Outcome> spentInPlace(Pass pass) {
    Integer limit = pass.job().runPolicy().backoffLimit();
    int restarts = pass.journal().containerRestarts() + ofLivePods(pass);
    if (limit == null || !pass.job().isValid() || restarts < Math.max(limit, 1)) {
      return Optional.empty();
    }
    String last =
        pass.children().livePods().stream()
            .flatMap(pod -> Troubles.lastRestart(pod).stream())
            .findFirst()
            .map(words -> ". " + words)
            .orElse("");
    return Optional.of(
        Outcome.failed(
            pass.now(),
            "Containers were restarted %s, which reaches backoffLimit %d%s"
                .formatted(Words.count(restarts, "time"), limit, last)));
  }

  static int ofLivePods(Pass pass) {
    return pass.children().livePods().stream().mapToInt(pod -> countedRestarts(pass, pod)).sum();
  }

  /** Keeps a pod's restarts in the count as the pod leaves the live ones. */
  static void bankContainerRestarts(Pass pass, Replica replica) {
    if (!pass.journal().hasEnded(replica)) {
      pass.children()
          .podOf(replica)
          .ifPresent(pod -> pass.journal().noteContainerRestarts(countedRestarts(pass, pod)));
    }
  }

  private static int countedRestarts(Pass pass, Pod pod) {
    int restarts = pod.state().restarts();
    boolean counts =
        restarts > 0
            && pass.job()
                .workload()
                .role(pod.replica().role())
                .filter(
                    role ->
                        (role.restartPolicy() != RestartPolicy.NEVER
                                || !role.template().restartPolicies().isEmpty())
                            && role.stake() != Role.Stake.AUXILIARY)
                .isPresent();
    return counts ? restarts : 0;
  }
}
