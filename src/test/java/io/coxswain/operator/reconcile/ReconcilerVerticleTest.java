package io.coxswain.operator.reconcile;

import static io.coxswain.operator.VerticleFixture.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.Job;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.operator.VerticleFixture;
import io.vertx.core.Future;
import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The job is suspended, so its first pass writes one status and later passes write nothing. */
@ExtendWith(VertxExtension.class)
class ReconcilerVerticleTest {
  @RegisterExtension final RunTestOnContext loop = VerticleFixture.oneEventLoop();

  private final Job job = SampleJob.workers(1, "Never").runPolicy("suspend", true).read();
  private final List<String> passes = new ArrayList<>();
  private VerticleFixture fixture;

  @BeforeEach
  void wire() {
    fixture = new VerticleFixture(loop.vertx());
    fixture.reconcilers.onPass((waited, took, failed) -> passes.add(failed ? "failed" : "ok"));
  }

  @Test
  void aNewJobGetsOneVerticleWhichMakesAPassAtOnce(VertxTestContext test) {
    beginFirstPass()
        .map(step(() -> assertThat(loop.vertx().deploymentIDs()).hasSize(1)))
        .map(step(() -> assertThat(fixture.sent.get(0).request().path()).contains("/j/status")))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void eventsThatArriveTogetherCauseOnePass(VertxTestContext test) {
    beginFirstPass()
        .compose(unused -> endFirstPass())
        .map(step(() -> passes.clear()))
        .compose(unused -> publishEvents(2_000))
        .map(step(() -> assertThat(passes).hasSize(1)))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void eventsDuringAPassWaitForItAndCauseOneMore(VertxTestContext test) {
    beginFirstPass()
        .compose(unused -> publishEvents(1))
        .compose(unused -> publishEvents(1))
        .map(step(() -> assertThat(fixture.sent).hasSize(1)))
        // A refused write changes nothing in the cache, so only those events can cause a pass.
        .map(step(() -> fixture.sent.get(0).response().complete(ApiResponse.of(409, ""))))
        .compose(unused -> fixture.idle())
        .map(step(() -> assertThat(passes).hasSize(2)))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void noPassRunsUntilThePodWatchHasRecovered(VertxTestContext test) {
    fixture.podWatchIsCurrent = false;
    fixture.cache.put(job);
    fixture
        .until(() -> !loop.vertx().deploymentIDs().isEmpty())
        .map(step(() -> assertThat(fixture.sent).isEmpty()))
        .map(step(() -> fixture.podWatchIsCurrent = true))
        .compose(unused -> publishEvents(1))
        .map(step(() -> assertThat(fixture.sent).hasSize(1)))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void theVerticleOfADeletedJobIsUndeployed(VertxTestContext test) {
    beginFirstPass()
        .compose(unused -> endFirstPass())
        .map(step(() -> fixture.cache.remove(job.id().uid())))
        .compose(unused -> fixture.until(() -> loop.vertx().deploymentIDs().isEmpty()))
        .map(step(() -> assertThat(fixture.reconcilers.isRunning(job.id())).isFalse()))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void theVerticleLeavesAndReturnsWithTheJobsShard(VertxTestContext test) {
    beginFirstPass()
        .compose(unused -> endFirstPass())
        .map(step(() -> passes.clear()))
        .map(step(() -> fixture.ownsJobs = false))
        .compose(unused -> publishEvents(1))
        .compose(unused -> fixture.until(() -> loop.vertx().deploymentIDs().isEmpty()))
        .map(step(() -> assertThat(passes).isEmpty()))
        .map(step(() -> fixture.ownsJobs = true))
        .compose(unused -> publishEvents(1))
        .compose(unused -> fixture.until(() -> !passes.isEmpty()))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void aFinishedJobGetsNoVerticle(VertxTestContext test) {
    fixture.cache.put(
        SampleJob.workers(1, "Never")
            .set("/status/conditions", "[{'type': 'Succeeded', 'status': 'True'}]")
            .read());
    fixture
        .idle()
        .map(step(() -> assertThat(loop.vertx().deploymentIDs()).isEmpty()))
        .map(step(() -> assertThat(passes).isEmpty()))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void aPassThatThrowsIsTriedAgainWithoutAnEvent(VertxTestContext test) {
    fixture.nodes =
        () -> {
          fixture.nodes = () -> NodeHealth.UNKNOWN;
          throw new IllegalStateException("thrown by the test");
        };
    beginFirstPass()
        .map(step(() -> assertThat(passes).containsExactly("failed")))
        .onComplete(test.succeedingThenComplete());
  }

  private Future<Void> beginFirstPass() {
    fixture.cache.put(job);
    return fixture.until(() -> !fixture.sent.isEmpty());
  }

  private Future<Void> endFirstPass() {
    String stored = "{\"metadata\": {\"resourceVersion\": \"%d\"}}".formatted(job.version() + 1);
    fixture.sent.get(0).response().complete(ApiResponse.of(200, stored));
    return fixture.idle();
  }

  private Future<Void> publishEvents(int count) {
    for (int event = 0; event < count; event++) {
      fixture.events.resyncAll();
    }
    return fixture.idle();
  }
}
