package io.coxswain.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * A list overrides what was cached before it began, whatever the versions say, but nothing later.
 */
class JobCacheRelistTest {
  private final JobCache cache = new JobCache(event -> {});

  @Test
  void aListTakesAJobBackToItsRestoredVersion() {
    Job restored = job("uid", 10);
    cache.put(job("uid", 90));

    cache.beginList(restored.id().kind());
    list(restored);
    cache.retain(restored.id().kind(), Set.of("uid"), 1_000_000);

    assertThat(cache.jobs()).containsExactly(restored);
  }

  @Test
  void aListBringsBackAnEarlierJobOfTheSameName() {
    Job restored = job("earlier", 10);
    cache.put(job("later", 90));

    cache.beginList(restored.id().kind());
    list(restored);

    assertThat(cache.jobs()).containsExactly(restored);
  }

  @Test
  void aJobThatTheBackupLacksIsGone() {
    Job lost = job("uid", 90);
    cache.put(lost);

    cache.beginList(lost.id().kind());
    cache.retain(lost.id().kind(), Set.of(), 10);

    assertThat(cache.jobs()).isEmpty();
  }

  @Test
  void aWriteThatLandsDuringAListIsKept() {
    Job written = job("uid", 90);
    cache.put(job("uid", 10));

    cache.beginList(written.id().kind());
    cache.put(written);
    list(job("uid", 10));
    cache.retain(written.id().kind(), Set.of("uid"), 50);

    assertThat(cache.jobs()).containsExactly(written);
  }

  private void list(Job job) {
    cache.put(job.id().uid(), job.version(), true, () -> job);
  }

  private static Job job(String uid, int version) {
    return SampleJob.workers(1, "Never")
        .set("/metadata/uid", "'" + uid + "'")
        .set("/metadata/resourceVersion", "'" + version + "'")
        .read();
  }
}
