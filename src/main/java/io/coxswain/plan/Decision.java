package io.coxswain.plan;

import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.recovery.RestartCause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a job goes on, is suspended or ends.
 *
 * @param outcome set if and only if the job ends
 * @param recovery the next recovery status, in which the pods that must go are retired
 * @param restarts the replacements or the gang restart that the decision makes
 */
record Decision(
    Type type,
    @Nullable JobOutcome outcome,
    RecoveryStatus recovery,
    List<RestartCause> restarts,
    List<FollowUp> followUps) {

  enum Type {
    CONTINUE,
    SUSPEND,
    FINISH
  }
}
