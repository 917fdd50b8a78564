package io.coxswain.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.testing.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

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
  void aJobIsFoundByANodeForAsLongAsItHasAPodThere() {
    Job job = job("ml", "uid", 1);
    cache.put(job);
    cache.putWatched(pod(0, "", 2));
    assertThat(cache.jobsWithPodsOn(Set.of("a", ""))).isEmpty();

    cache.putWatched(pod(0, "a", 3));
    cache.putWatched(pod(1, "a", 4));
    cache.putWatched(pod(2, "b", 5));
    assertThat(cache.jobsWithPodsOn(Set.of("a", "b"))).containsExactly(job);

    cache.remove("pod0");
    cache.remove("pod2");
    assertThat(cache.jobsWithPodsOn(Set.of("b"))).as("until the verdict").containsExactly(job);
    cache.forgetDeletedPods(cache.children(job.id().key()));
    assertThat(cache.jobsWithPodsOn(Set.of("a"))).containsExactly(job);
    assertThat(cache.jobsWithPodsOn(Set.of("b"))).isEmpty();
  }

  @Test
  void aSecondThreadFailsAnAssertion() {
    cache.put(job("ml", "uid", 1));

    CompletableFuture<?> read =
        CompletableFuture.supplyAsync(() -> cache.job("uid"), task -> new Thread(task).start());

    assertThatThrownBy(read::join).hasCauseInstanceOf(AssertionError.class);
  }

  private static ChildDecoder.DecodedChild pod(int index, String node, int version) {
    ObjectNode pod =
        Manifests.json(
            "{'metadata': {'name': 'j-worker-%1$d', 'namespace': 'ml', 'uid': 'pod%1$d',"
                + " 'resourceVersion': '%2$d', 'ownerReferences': [{'uid': 'uid', 'controller':"
                + " true}]}, 'spec': {'nodeName': '%3$s'}}",
            index, version, node);
    pod.withObject("/metadata")
        .set("labels", Labels.of(job("ml", "uid", 1).id(), new Replica("worker", index)));
    return ChildDecoder.read(ChildKind.POD, pod).orElseThrow();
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
