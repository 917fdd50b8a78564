package io.coxswain.bus;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.bus.bridge.BridgeServer;
import io.coxswain.bus.bridge.BridgeSocket;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.status.JobState;
import io.coxswain.view.SampleJobs;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tests the limit on wait requests, through a real bridge and with a low limit. */
@ExtendWith(VertxExtension.class)
class BusRequestHandlerTest {
  private static final int MAX_WAITERS = 10;
  private static final String GET = "{'kind': 'TFJob', 'namespace': 'ml', 'name': 'job'}";
  private static final String WAIT = GET.replace("}", ", 'timeoutSeconds': 3600}");

  private int port;

  @BeforeEach
  void startBridge(Vertx vertx, VertxTestContext test) {
    vertx
        .deployVerticle(loop -> listen(loop).onSuccess(bound -> port = bound))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void theDefaultLimitIsTheDocumentedOne() {
    assertThat(JobCompletionWaiters.DEFAULT_MAX_WAITERS).isEqualTo(10_000);
  }

  @Test
  void aWaitBeyondTheLimitIsRefused() throws IOException {
    try (BridgeSocket client = new BridgeSocket(port)) {
      assertThat(firstReplyAfterWaits(client, MAX_WAITERS + 1).getMap())
          .containsEntry("failureCode", 503)
          .containsEntry("message", "10 requests wait already");
    }
  }

  @Test
  void theWaitsOfDisconnectedClientsDoNotCountTowardsTheLimit() {
    for (int clients = 0; clients < 3; clients++) {
      // The server may notice the previous client's disconnection only a moment later.
      eventually(
          () -> {
            try (BridgeSocket client = new BridgeSocket(port)) {
              assertThat(firstReplyAfterWaits(client, MAX_WAITERS).getMap())
                  .containsEntry("type", "message");
            }
          });
    }
  }

  /** Requests are handled in order, so the reply is that of the final get unless a wait failed. */
  private static JsonObject firstReplyAfterWaits(BridgeSocket client, int waits)
      throws IOException {
    for (int sent = 0; sent < waits; sent++) {
      client.ask(BusAddress.WAIT, WAIT);
    }
    client.ask(BusAddress.GET, GET);
    return client.read();
  }

  private static Future<Integer> listen(Context loop) {
    JobCache cache = new JobCache(new ResourceEventBus(loop.owner())::publish);
    cache.put(SampleJobs.of("job", JobState.RUNNING, ""));
    BusRequestHandler handler =
        new BusRequestHandler(
            loop, cache, () -> true, RetentionPolicy.KEEP_ALL, Optional.empty(), MAX_WAITERS);
    return new BridgeServer(
            (address, body, abandoned) -> handler.handle(loop, address, body, abandoned))
        .listen(loop.owner(), new ListenAddress(TestBus.LOOPBACK, 0), Optional.empty());
  }
}
