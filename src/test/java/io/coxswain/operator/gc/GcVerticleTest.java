package io.coxswain.operator.gc;

import static io.coxswain.operator.VerticleFixture.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.VerticleFixture;
import io.coxswain.operator.VerticleFixture.Exchange;
import io.vertx.core.Future;
import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

@ExtendWith(VertxExtension.class)
class GcVerticleTest {
  @RegisterExtension final RunTestOnContext loop = VerticleFixture.oneEventLoop();

  private final List<Job> collected = new ArrayList<>();
  private VerticleFixture fixture;

  @BeforeEach
  void deploy(VertxTestContext test) {
    fixture = new VerticleFixture(loop.vertx());
    loop.vertx()
        .deployVerticle(
            new GcVerticle(
                fixture.operator,
                RetentionPolicy.KEEP_ALL,
                job -> !job.name().equals("foreign"),
                collected::add))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void anExpiredJobIsDeletedAtTheVersionThatExpired(VertxTestContext test) {
    Job job = finished("j", 7, 0);
    fixture.cache.put(job);
    untilDeletes(1)
        .map(
            step(
                () ->
                    assertThat(deletes().get(0).request().body().get().path("preconditions"))
                        .isEqualTo(SampleJob.json("{'uid': 'j', 'resourceVersion': '7'}"))))
        .map(step(() -> assertThat(collected).isEmpty()))
        .map(step(() -> deletes().get(0).response().complete(ApiResponse.of(200, "{}"))))
        .map(step(() -> assertThat(collected).containsExactly(job)))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void aSweepSparesAJobWhoseTtlWasLengthenedAndThatOfAnotherReplica(VertxTestContext test) {
    fixture.cache.put(finished("foreign", 1, 0));
    fixture.cache.put(finished("lengthened", 2, 0));
    fixture.cache.put(finished("lengthened", 3, 3600));
    fixture.cache.put(finished("expired", 4, 0));
    untilDeletes(1)
        .map(step(() -> assertThat(deletedNames()).containsExactly("expired")))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void aDeleteThatIsInFlightIsNotSentAgainByTheNextSweep(VertxTestContext test) {
    fixture.cache.put(finished("first", 1, 0));
    untilDeletes(1)
        .map(step(() -> fixture.cache.put(finished("second", 2, 0))))
        .compose(unused -> untilDeletes(2))
        .map(step(() -> assertThat(deletedNames()).containsExactly("first", "second")))
        .onComplete(test.succeedingThenComplete());
  }

  private Future<Void> untilDeletes(int count) {
    return fixture.until(() -> deletes().size() >= count);
  }

  private List<Exchange> deletes() {
    return fixture.sent.stream()
        .filter(each -> each.request().method().name().equals("DELETE"))
        .toList();
  }

  private List<String> deletedNames() {
    return deletes().stream().map(each -> each.request().path().replaceAll(".*/", "")).toList();
  }

  private static Job finished(String name, int version, int ttlSeconds) {
    return SampleJob.workers(1, "Never")
        .set(
            "/metadata",
            "{'name': '%1$s', 'namespace': 'ml', 'uid': '%1$s', 'resourceVersion': '%2$d'}"
                .formatted(name, version))
        .set("/status/conditions", "[{'type': 'Succeeded', 'status': 'True'}]")
        .set("/status/completionTime", "'" + Instant.now().minusSeconds(60) + "'")
        .runPolicy("ttlSecondsAfterFinished", ttlSeconds)
        .read();
  }
}
