package io.coxswain.operator;

import io.coxswain.cache.JobCache;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.operator.reconcile.TakeoverCheck;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What all jobs' executors share. Nothing in it needs a running Vert.x or the real time.
 *
 * @param api for reads that must not wait behind writes
 */
public record OperatorContext(
    JobCache cache,
    Supplier<NodeHealth> nodes,
    Supplier<Map<String, Integer>> priorities,
    ApiClient api,
    FairRequestQueue<JobKey> queue,
    Timers timers,
    Clock clock,
    TakeoverCheck takeover) {
  /** An Event is news of something that has just begun, such as a restart, and must not slow it. */
  private static final Duration EVENT_DELAY = Duration.ofMillis(100);

  public Instant now() {
    return clock.instant();
  }

  /** Tells a job's owner something, as a Kubernetes Event. Events go last, and may be dropped. */
  public void recordEvent(JobId job, KubernetesEvent event) {
    Instant time = now();
    ApiRequest request =
        ApiRequest.post(
                ApiPaths.collection(ApiPaths.EVENT, job.namespace()),
                () -> KubernetesEventManifest.of(job, event, time))
            .metadataOnly();
    timers.after(EVENT_DELAY, () -> queue.offer(request));
  }
}
