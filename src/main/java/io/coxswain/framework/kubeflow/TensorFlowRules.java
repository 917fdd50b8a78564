package io.coxswain.framework.kubeflow;

import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.rules.FailureRule;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.rules.Verdict;
import io.coxswain.text.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The rules in which a TFJob differs from the planner's defaults. */
final class TensorFlowRules {
  private TensorFlowRules() {}

  /** Worker 0 alone decides, unless the job has a Chief or asks for all workers. */
  record Success(boolean byFirstWorker) implements SuccessRule {
    @Override
    public boolean decides(Replica replica) {
      return !byFirstWorker || replica.index() == 0;
    }

    @Override
    public int replicasNeeded(Role role) {
      return byFirstWorker ? 1 : role.replicas();
    }

    /** Outside a gang, the kubelet would restart such a parameter server. */
    @Override
    public Verdict verdictOfCleanExit(Role role, boolean inGang) {
      return inGang
              && role.key().equals(TensorFlowFramework.PS)
              && role.restartPolicy() == RestartPolicy.ALWAYS
          ? Verdict.RETRYABLE
          : Verdict.SUCCEEDED;
    }

    /** An Evaluator is never stopped, because it still has the last model to score. */
    @Override
    public Duration timeToFinish(String role, Duration finishTimeout) {
      return role.equals("evaluator") ? Durations.NEVER : finishTimeout;
    }
  }

  /** The job goes on without a dynamic worker that its restart policy never replaces. */
  record DynamicWorker(RestartPolicy policy) implements FailureRule {
    @Override
    public Verdict verdictOf(@Nullable Integer exitCode, Verdict byPolicy) {
      return policy == RestartPolicy.NEVER ? Verdict.TOLERATED : byPolicy;
    }

    @Override
    public boolean isRequired() {
      return false;
    }
  }
}
