package io.coxswain.operator;

import io.coxswain.job.JobId;
import io.coxswain.job.Nodes;
import io.coxswain.job.Notice;
import io.coxswain.kube.Api;
import io.coxswain.kube.Cache;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.Timers;
import io.coxswain.kube.WriteWindow;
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
public record Engine(
    Cache cache,
    Supplier<Nodes> nodes,
    Supplier<Map<String, Integer>> priorities,
    Api api,
    WriteWindow window,
    Timers timers,
    Clock clock,
    Takeover takeover) {
  /** An Event is news of something that has just begun, such as a restart, and must not slow it. */
  private static final Duration EVENT_DELAY = Duration.ofMillis(100);

  Instant now() {
    return clock.instant();
  }

  /** Tells a job's owner something, as a Kubernetes Event. Events go last, and may be dropped. */
  void tell(JobId job, Notice notice) {
    Instant time = now();
    Request event =
        Request.post(
                Resources.collection(Resources.EVENT, job.namespace()),
                () -> EventManifest.of(job, notice, time))
            .metadataOnly();
    timers.after(EVENT_DELAY, () -> window.offer(event));
  }
}
