package io.coxswain.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cache.JobCache;
import io.coxswain.cache.JobChange;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.operator.Operator;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.ReplyException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A job whose namespace is no longer served still exists, so the bus must not call it deleted. */
class ReleasedJobTest {
  private final Job job = SampleJob.workers(1, "Never").submit().settle().job();
  private final JobChange release = new JobChange(job, null, true);

  @Test
  void itGivesNoEvent() {
    assertThat(LifecycleEvent.of(release)).isEmpty();
  }

  @Test
  void aWaitForItEndsAsForAnUnknownJob() {
    Vertx vertx = Vertx.vertx(Operator.vertxOptions());
    try {
      JobCache cache = new JobCache(event -> {});
      cache.put(job);
      JobCompletionWaiters waiters = new JobCompletionWaiters(vertx, cache, 1);
      Future<JsonNode> wait =
          waiters.awaitFinished(
              new BusRequest.WaitForJob(job.id().key(), "", Duration.ofHours(1)),
              Promise.<Void>promise().future());

      waiters.jobChanged(release);

      assertThatThrownBy(wait::await)
          .hasMessageContaining("no longer served")
          .isInstanceOfSatisfying(
              ReplyException.class, failure -> assertThat(failure.failureCode()).isEqualTo(404));
    } finally {
      vertx.close().await();
    }
  }
}
