package io.coxswain.framework;

import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RunPolicy;
import io.coxswain.model.Workload;
import java.time.Duration;

/** Warns when a job's own {@code cleanPodPolicy} deletes its Evaluator as soon as training ends. */
final class EvaluatorWarnings {
  private EvaluatorWarnings() {}

  static void check(JobReadContext job, CommonSpec spec, RunPolicy policy, Workload workload) {
    boolean isOwn = !spec.policy().cleanPodPolicy().isEmpty() || !spec.cleanPodPolicy().isEmpty();
    if (!isOwn || !deletesRunningPods(policy.cleanPodPolicy())) {
      return;
    }
    // Leaving the policy out is the better remedy, because None also lets parameter servers run on.
    String remedy =
        deletesRunningPods(job.defaults().retention().cleanPodPolicy())
            ? "set it to None"
            : "remove cleanPodPolicy";
    for (Role role : workload.roles()) {
      boolean outlivesTraining =
          !workload.successRule().timeToFinish(role.key(), Duration.ZERO).isZero();
      if (role.replicas() > 0 && outlivesTraining) {
        job.warn(
            "EvaluatorCutShort",
            "cleanPodPolicy %s deletes the %s when training ends, so it may not score the last model; %s"
                .formatted(policy.cleanPodPolicy(), role.name(), remedy));
      }
    }
  }

  private static boolean deletesRunningPods(CleanPodPolicy policy) {
    return policy == CleanPodPolicy.RUNNING || policy == CleanPodPolicy.ALL;
  }
}
