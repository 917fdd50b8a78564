package io.coxswain.operator.gc;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.operator.OperatorContext;
import io.vertx.core.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes one finished job that is due, and backs off while that fails. It lasts for as long as the
 * job stays due. The operator's event loop owns it.
 */
final class JobDeletion implements Sweeper.Deletion {
  private static final Logger LOG = LoggerFactory.getLogger(JobDeletion.class);

  private final OperatorContext operator;
  private final JobKey queueKey;
  private final Runnable onDeleted;
  private final Backoff backoff = new Backoff();

  /** Stays set after a success, because the job is still due until the watch shows it gone. */
  private boolean inProgress;

  private boolean failureReported;

  JobDeletion(OperatorContext operator, JobKey queueKey, Runnable onDeleted) {
    this.queueKey = queueKey;
    this.operator = operator;
    this.onDeleted = onDeleted;
  }

  /** Every sweep calls this. It does nothing during an earlier attempt or a back-off. */
  @Override
  public void attempt(FinishedJob job, Priority priority) {
    if (inProgress || operator.now().isBefore(backoff.retryAt())) {
      return;
    }
    inProgress = true;
    delete(job, priority)
        .onSuccess(
            response -> {
              if (response.ok()) {
                deleted(job);
              } else {
                failed(job.id(), response);
              }
            });
  }

  /**
   * Sends the GC's only delete, so whatever must precede the deletion of a job belongs here. Such a
   * step may take its time: no second attempt starts meanwhile, the queue checks ownership as the
   * request leaves, and the resourceVersion saves a job whose TTL has been lengthened since.
   */
  private Future<ApiResponse> delete(FinishedJob job, Priority priority) {
    JobId id = job.id();
    ApiRequest request =
        ApiRequest.delete(
            ApiPaths.object(id.kind(), id.namespace(), id.name()),
            id.uid(),
            options ->
                options
                    .withObjectProperty("preconditions")
                    .put("resourceVersion", Long.toString(job.version())));
    return operator.queue().send(queueKey, priority, request);
  }

  private void deleted(FinishedJob job) {
    LOG.info("Deleted {}, which finished at {}", job.id(), job.finishedAt());
    onDeleted.run();
  }

  private void failed(JobId id, ApiResponse response) {
    inProgress = false;
    if (!response.wasSent()) {
      return;
    }
    backoff.failed(operator.now());
    if (!response.conflict() && !response.notFound() && !failureReported) {
      failureReported = true;
      LOG.warn("Cannot delete {}; trying again: {}", id, response.message());
      operator.recordEvent(
          id,
          KubernetesEvent.warning(
              "FailedDeleteJob", "Cannot delete the finished job yet: " + response.message()));
    }
  }
}
