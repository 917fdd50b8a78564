package io.coxswain.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.config.Configuration;
import io.coxswain.fixture.SampleJob;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobStatus;
import io.coxswain.testing.Manifests;
import io.coxswain.text.Json;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PendingStatusWritesTest {
  private final JobCache cache = new JobCache(event -> {});
  private final Framework framework = FrameworkRegistry.named("TFJob").orElseThrow();
  private final JobWatchHandler watch =
      new JobWatchHandler(cache, framework, Configuration.of(null, Map.of(), Map.of()).defaults());
  private final JobStatus status = SampleJob.workers(1, "Never").submit().status();
  private final JsonNode json = framework.statusFormat().write(status);
  private Job before;

  @BeforeEach
  void beginAWrite() {
    watch.put(manifest(1, 1, Json.object()), true);
    before = cache.job("uid").orElseThrow();
    cache.statusWrites().begin(before, status, json);
  }

  @Test
  void theEventOfAWriteIsNotDecoded() {
    watch.put(manifest(2, 1, json), true);

    Job after = cache.job("uid").orElseThrow();
    assertThat(after).isEqualTo(before.withStatus(status, 2));
    assertThat(after.spec()).isSameAs(before.spec());
  }

  @Test
  void anEditBeforeTheWriteIsDecoded() {
    watch.put(manifest(2, 7, Json.object()), true);

    assertThat(replicas()).isEqualTo(7);
  }

  @Test
  void anEditAfterTheWriteIsDecodedThoughTheResponseHasNotCome() {
    watch.put(manifest(2, 1, json), true);
    watch.put(manifest(3, 7, json), true);

    assertThat(replicas()).isEqualTo(7);
  }

  @Test
  void aListThatShowsTheWriteAndAnEditAtOnceIsDecoded() {
    watch.put(manifest(3, 7, json), false);

    assertThat(replicas()).isEqualTo(7);
  }

  private int replicas() {
    return cache.job("uid").orElseThrow().workload().size();
  }

  /** It passes through text, as what a watch brings does. */
  private static JsonNode manifest(int version, int workers, JsonNode status) {
    ObjectNode job = Manifests.tfJob("j", workers, "Never").set("status", status);
    job.withObject("/metadata")
        .put("namespace", "ml")
        .put("uid", "uid")
        .put("resourceVersion", Integer.toString(version));
    return Json.parse(Json.write(job));
  }
}
