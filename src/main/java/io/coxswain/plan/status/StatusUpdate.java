package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.plan.context.FollowUp;
import java.util.List;

/**
 * A job's next status.
 *
 * @param events to be sent once the status is stored
 */
public record StatusUpdate(
    JobStatus status, List<KubernetesEvent> events, List<FollowUp> followUps) {
  public static StatusUpdate none(Job job) {
    return new StatusUpdate(job.status(), List.of(), List.of());
  }
}
