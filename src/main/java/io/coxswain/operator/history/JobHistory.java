package io.coxswain.operator.history;

import io.coxswain.cache.ResourceEvent;
import io.coxswain.history.timeline.SeriesPoint;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.status.JobStatus;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;

/**
 * What the rest of the operator tells the history, and asks of it. No method waits for the
 * database. Without {@code history.url} the operator has {@link #NONE}, whose methods do nothing.
 */
public interface JobHistory {
  JobHistory NONE = new JobHistory() {};

  /** The log of a container that has ended, which is lost if its pod goes before it is read. */
  record LogRead(String pod, boolean previous, Future<?> done) {}

  /** Returns a handler that keeps the jobs' manifests, and passes everything on. */
  default ResourceHandler keepingManifests(ResourceKind kind, ResourceHandler jobs) {
    return jobs;
  }

  /** Is called while the cache is being changed. */
  default void changed(ResourceEvent event) {}

  /** Starts to read the logs that a planned status makes final, and returns those to wait for. */
  default List<LogRead> captureLogs(Job job, JobStatus planned, List<ChildResource> children) {
    return List.of();
  }

  default boolean keepsSteps() {
    return false;
  }

  /** Takes the steps that one read of a log has found, which may be none. */
  default void stepsRead(JobId job, LogRequest log, List<SeriesPoint> steps) {}

  /** Returns whether the GC may delete a job that has been due since that time. */
  default boolean allowsDeletion(JobId job, Instant dueSince) {
    return true;
  }
}
