package io.coxswain.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class JobCacheTest {
  private final List<ResourceEvent> events = new ArrayList<>();
  private final JobCache cache = new JobCache(events::add);

  @Test
  void aJobThatIsReplacedUnderItsNameGivesADeletionAndThenAnAddition() {
    Job old = job("ml", "old", 1);
    Job replacement = job("ml", "new", 2);

    cache.put(old);
    cache.put(replacement);

    assertThat(events)
        .containsExactly(
            new JobChange(null, old), new JobChange(old, null), new JobChange(null, replacement));
    assertThat(cache.jobsAfter(null)).containsExactly(replacement);
  }

  @Test
  void theSortedIndexFollowsEachChangeAtOnce() {
    Job first = job("a", "first", 2);
    Job second = job("b", "second", 1);
    cache.put(second);
    cache.put(first);
    assertThat(cache.jobsAfter(null)).containsExactly(first, second);
    assertThat(cache.jobsAfter(first.id().key())).containsExactly(second);

    cache.remove("second");
    assertThat(cache.jobsAfter(null)).containsExactly(first);
    assertThat(cache.namespacesByKind()).containsEntry(first.id().kind(), Set.of("a"));
  }

  @Test
  void aSecondThreadFailsAnAssertion() {
    cache.put(job("ml", "uid", 1));

    CompletableFuture<?> read =
        CompletableFuture.supplyAsync(() -> cache.job("uid"), task -> new Thread(task).start());

    assertThatThrownBy(read::join).hasCauseInstanceOf(AssertionError.class);
  }

  private static Job job(String namespace, String uid, int version) {
    return SampleJob.workers(1, "Never")
        .set(
            "/metadata",
            "{'name': 'j', 'namespace': '%s', 'uid': '%s', 'resourceVersion': '%d'}"
                .formatted(namespace, uid, version))
        .read();
  }
}
