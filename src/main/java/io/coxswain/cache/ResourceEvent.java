package io.coxswain.cache;

import io.coxswain.model.JobId;
import io.coxswain.model.observed.ChildResource;

/**
 * Announces that a job should be looked at again. Events are immutable, and travel on the {@link
 * ResourceEventBus}.
 */
public sealed interface ResourceEvent
    permits JobChange, ResourceEvent.ChildChange, ResourceEvent.Resync {
  JobId jobId();

  /** A pod or a dependent resource of the job was added, changed or deleted. */
  record ChildChange(JobId jobId, ChildResource child) implements ResourceEvent {}

  /**
   * The job and its children are as they were, but the job's plan may not be. For example, a node
   * has failed, a watch has recovered, or the job's shard has moved to another replica.
   */
  record Resync(JobId jobId) implements ResourceEvent {}
}
