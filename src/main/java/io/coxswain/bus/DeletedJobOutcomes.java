package io.coxswain.bus;

import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.Json;
import io.coxswain.view.JobView;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import tools.jackson.databind.JsonNode;

/**
 * How the jobs that were deleted lately had ended, since a short TTL can take a job before a
 * request for its outcome arrives. It belongs to the cache's event loop.
 */
final class DeletedJobOutcomes {
  static final Duration LIFETIME = Duration.ofMinutes(10);
  static final int MAX_JOBS = 10_000;

  /** The summary is kept as text, since the job itself holds its whole spec. */
  private record Outcome(JobKey key, String uid, String summary, long deletedAt) {}

  private final LongSupplier nanoTime;
  private final Map<String, Outcome> oldestFirst = new LinkedHashMap<>();
  private final Map<JobKey, Outcome> lastByName = new HashMap<>();

  DeletedJobOutcomes(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  void jobDeleted(Job job) {
    JobKey key = job.id().key();
    // An earlier job of this name must not answer for one that was deleted before it ended.
    lastByName.remove(key);
    if (job.isFinished()) {
      Outcome outcome =
          new Outcome(key, job.id().uid(), Json.write(JobView.summary(job)), nanoTime.getAsLong());
      oldestFirst.remove(outcome.uid());
      oldestFirst.put(outcome.uid(), outcome);
      lastByName.put(key, outcome);
    }
    evict();
  }

  /** The summary of a finished job. An empty UID stands for the last job that had the name. */
  Optional<JsonNode> find(JobKey key, String uid) {
    evict();
    return Optional.ofNullable(uid.isEmpty() ? lastByName.get(key) : oldestFirst.get(uid))
        .filter(outcome -> outcome.key().equals(key))
        .map(outcome -> Json.parse(outcome.summary()));
  }

  private void evict() {
    long now = nanoTime.getAsLong();
    Iterator<Outcome> outcomes = oldestFirst.values().iterator();
    while (outcomes.hasNext()) {
      Outcome oldest = outcomes.next();
      if (now - oldest.deletedAt() < LIFETIME.toNanos() && oldestFirst.size() <= MAX_JOBS) {
        return;
      }
      outcomes.remove();
      lastByName.remove(oldest.key(), oldest);
    }
  }
}
