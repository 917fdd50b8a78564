package io.coxswain.operator;

import io.coxswain.cache.JobCache;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.operator.history.JobHistory;
import io.coxswain.operator.reconcile.TakeoverCheck;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Holds what the reconcilers, the GC and the autoscaler share. Nothing in it needs a running Vert.x
 * or the real time, so the simulation can supply its own.
 *
 * @param api for reads that must not wait behind the writes in the queue
 */
public record OperatorContext(
    JobCache cache,
    Supplier<NodeHealth> nodes,
    Supplier<Map<String, Integer>> priorities,
    ApiClient api,
    FairRequestQueue<JobKey> queue,
    Timers timers,
    Clock clock,
    OperatorTimings timings,
    TakeoverCheck takeover,
    JobHistory history) {
  /**
   * An Event often reports something that has just begun, such as a restart. It is sent a little
   * later so that it does not slow that down.
   */
  private static final Duration EVENT_DELAY = Duration.ofMillis(100);

  /** Creates the context of an operator that keeps no history. */
  public OperatorContext(
      JobCache cache,
      Supplier<NodeHealth> nodes,
      Supplier<Map<String, Integer>> priorities,
      ApiClient api,
      FairRequestQueue<JobKey> queue,
      Timers timers,
      Clock clock,
      OperatorTimings timings,
      TakeoverCheck takeover) {
    this(cache, nodes, priorities, api, queue, timers, clock, timings, takeover, JobHistory.NONE);
  }

  public Instant now() {
    return clock.instant();
  }

  /** Records a Kubernetes Event on a job. Events are sent after all writes, and may be dropped. */
  public void recordEvent(JobId job, KubernetesEvent event) {
    Instant time = now();
    ApiRequest request =
        ApiRequest.post(
                ApiPaths.collection(ApiPaths.EVENT, job.namespace()),
                () -> KubernetesEventManifest.of(job, event, time))
            .metadataOnly();
    timers.after(EVENT_DELAY, () -> queue.sendBestEffort(request));
  }
}
