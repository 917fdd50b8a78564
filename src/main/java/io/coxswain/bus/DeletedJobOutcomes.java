package io.coxswain.bus;

import io.coxswain.kube.ThreadOwner;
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
 * Remembers how recently deleted jobs had finished. A short {@code ttlSecondsAfterFinished} can
 * delete a job before a wait request for it arrives. The operator's event loop owns it.
 */
final class DeletedJobOutcomes {
  static final Duration TTL = Duration.ofMinutes(10);
  static final int MAX_JOBS = 10_000;

  /** Keeps the summary as text and not the job, whose spec can be large. */
  private record Outcome(JobKey key, String uid, String summary, long deletedAt) {}

  private final ThreadOwner owner = new ThreadOwner();
  private final LongSupplier nanoTime;
  private final Map<String, Outcome> oldestFirst = new LinkedHashMap<>();
  private final Map<JobKey, Outcome> lastByName = new HashMap<>();

  DeletedJobOutcomes(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  void jobDeleted(Job job) {
    assert owner.isCurrent();
    JobKey key = job.id().key();
    // If this job was deleted unfinished, a lookup by name must not find an older job of the same
    // name.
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

  /**
   * Returns the summary of a finished and deleted job. An empty UID selects the last job with that
   * name.
   */
  Optional<JsonNode> find(JobKey key, String uid) {
    assert owner.isCurrent();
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
      if (now - oldest.deletedAt() < TTL.toNanos() && oldestFirst.size() <= MAX_JOBS) {
        return;
      }
      outcomes.remove();
      lastByName.remove(oldest.key(), oldest);
    }
  }
}
