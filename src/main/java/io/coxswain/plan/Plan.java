package io.coxswain.plan;

import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.status.JobStatus;
import io.coxswain.plan.resources.ChildAction;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What should happen to a job.
 *
 * @param decisive the status holds a verdict or a new state, so it must be stored before any action
 *     is taken. Otherwise it only reports, and can wait
 * @param presumedGone pods that the plan takes to have vanished, on no evidence but their absence
 * @param presumesNoOtherPods it begins a gang's next attempt, since no pod of the last was seen
 * @param notices to be sent once the status is stored
 * @param logsToRead for the next pass to see
 * @param wakeAt when time alone changes the plan
 */
public record Plan(
    JobStatus status,
    boolean mustStoreFirst,
    List<String> presumedGone,
    boolean presumesNoOtherPods,
    List<ChildAction> actions,
    List<KubernetesEvent> events,
    List<LogRequest> logsToRead,
    @Nullable Instant requeueAt) {

  /** A container whose log should be looked at. */
  public record LogRequest(String pod, String uid, String container) {}

  public static Plan only(
      JobStatus unchanged, List<ChildAction> actions, @Nullable Instant wakeAt) {
    return new Plan(unchanged, false, List.of(), false, actions, List.of(), List.of(), wakeAt);
  }
}
