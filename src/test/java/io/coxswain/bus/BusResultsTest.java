package io.coxswain.bus;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobCache;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.fixture.JobScenario;
import io.coxswain.history.History;
import io.coxswain.history.HistoryOptions;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.Operator;
import io.coxswain.text.Durations;
import io.coxswain.view.JobView;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that a job's result, which is a termination message, is in no message of the bus. */
class BusResultsTest {
  private static final String RESULT = "what the pod wrote";
  private static final Job JOB =
      SampleRecord.job("ml", "j", JobState.SUCCEEDED, JobScenario.START)
          .set("/status/coxswain/result", "'" + RESULT + "'")
          .read();

  private final Vertx vertx = Vertx.vertx(Operator.vertxOptions());

  @AfterEach
  void stop() {
    vertx.close().await();
  }

  @Test
  void anEventHasNone() {
    assertThat(JobView.summary(JOB).toString()).contains(RESULT);
    assertThat(new LifecycleEvent(BusAddress.EventType.SUCCEEDED, JOB, null, "").toJson().encode())
        .contains(JOB.id().uid())
        .doesNotContain(RESULT);
  }

  @Test
  void noReplyHasOne(@TempDir Path directory) {
    HistoryUrl url = new HistoryUrl.Embedded(directory.resolve("history.db"));
    try (HistoryStore store = new HistoryStore(url)) {
      new SampleRecord(JOB).writeTo(store);
    }
    History history =
        new History(
            vertx, new HistoryOptions(url, Durations.NEVER, Long.MAX_VALUE, Duration.ZERO, false));
    List<Future<JsonObject>> replies = new ArrayList<>();

    vertx
        .deployVerticle(
            loop -> {
              JobCache cache = new JobCache(new ResourceEventBus(vertx)::publish);
              cache.put(JOB);
              BusRequestHandler handler =
                  new BusRequestHandler(
                      loop, cache, () -> true, RetentionPolicy.KEEP_ALL, Optional.of(history), 1);
              for (BusAddress address : BusAddress.REQUESTS) {
                JsonObject body =
                    JsonObject.of(
                        "kind",
                        "TFJob",
                        "namespace",
                        "ml",
                        address.fields().contains("name") ? "name" : "search",
                        "j");
                replies.add(handler.handle(loop, address, body, Promise.<Void>promise().future()));
              }
              return Future.all(replies);
            })
        .await();
    history.close();

    assertThat(replies)
        .hasSize(4)
        .allSatisfy(
            reply ->
                assertThat(reply.result().encode())
                    .contains(JOB.id().uid())
                    .doesNotContain(RESULT));
  }
}
