package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.ResourceEventBus;
import io.coxswain.http.auth.Caller;
import io.coxswain.http.auth.LoopbackAuthenticator;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.view.JobFilter;
import io.coxswain.view.SampleJobs;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JobEventStreamTest {
  private final TestHttpServer server = new TestHttpServer();
  private final ApiTestClient api = new ApiTestClient(server.page(), "");
  private final JobEventStream shortTimeoutStream =
      new JobEventStream(Timers.on(server.loop()), Duration.ofMillis(200));
  private final AtomicInteger connections = new AtomicInteger();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aFilteredStreamReportsJobsThatEnterOrLeaveTheFilterOrAreDeleted() {
    StreamedEvents events = api.events("?state=running");

    server.put(
        SampleJobs.of("other", JobState.PENDING, ""), SampleJobs.of("a", JobState.RUNNING, ""));
    events.await("changed a Running");
    Job b = SampleJobs.of("b", JobState.RUNNING, "");
    server.put(SampleJobs.of("a", JobState.FAILED, "\n\nevent: deleted\ndata: {}\n\n"), b);
    events.await("changed b Running");
    server.remove(b);
    events.await("deleted b Running");

    assertThat(events.seen())
        .containsExactly(
            "changed a Running", "changed a Failed", "changed b Running", "deleted b Running");
  }

  @Test
  void aBurstIsCoalescedToOneEventPerJob() {
    StreamedEvents events = api.events("");
    List<Job> burst = new ArrayList<>(SampleJobs.many(2_000, "first"));
    burst.addAll(SampleJobs.many(2_000, "second"));

    server.put(burst);
    server.put(SampleJobs.of("last", JobState.PENDING, ""));

    events.await("changed last Pending");
    assertThat(events.seen()).hasSize(2_001);
  }

  @Test
  void aClientThatStopsReadingLosesItsConnection() throws IOException {
    ApiTestClient client =
        serveWithShortTimeout(
            () -> new LoopbackAuthenticator(null).authenticate(null, "127.0.0.1"));
    try (Socket stalled = client.send("GET /api/v1/events", "localhost")) {
      assertThat(stalled.getInputStream().read()).isEqualTo('H');
      assertThat(connections).hasValue(1);

      server.put(SampleJobs.many(4_000, "words ".repeat(4_000)));

      eventually(() -> assertThat(connections).hasValue(0));
    }
  }

  @Test
  void anIdleStreamEndsWhenItsTokenExpires() {
    StreamedEvents events = serveWithShortTimeout(() -> Future.failedFuture("expired")).events("");

    server.onLoop(shortTimeoutStream::sendHeartbeats);

    eventually(() -> assertThat(events.hasEnded()).isTrue());
  }

  @Test
  void theStreamsOfOneCallerAreLimited() throws IOException {
    List<Socket> streams = new ArrayList<>();
    while (streams.size() < JobEventStream.MAX_STREAMS_PER_CALLER) {
      Socket stream = api.send("GET /api/v1/events", "localhost");
      assertThat(statusOf(stream)).isEqualTo("HTTP/1.1 200");
      streams.add(stream);
    }
    assertThat(api.problem("/api/v1/events", 429)).contains("Too many");

    for (Socket stream : streams) {
      stream.close();
    }
    eventually(
        () -> {
          try (Socket stream = api.send("GET /api/v1/events", "localhost")) {
            assertThat(statusOf(stream)).isEqualTo("HTTP/1.1 200");
          }
        });
  }

  private static String statusOf(Socket stream) throws IOException {
    return new String(stream.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
  }

  private ApiTestClient serveWithShortTimeout(Supplier<Future<Caller>> caller) {
    server.onLoop(
        () ->
            ResourceEventBus.subscribeToJobChanges(
                server.loop().owner(), shortTimeoutStream::jobChanged));
    HttpServer http =
        server
            .loop()
            .owner()
            .createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
            .requestHandler(
                request -> {
                  connections.incrementAndGet();
                  request.connection().closeHandler(unused -> connections.decrementAndGet());
                  shortTimeoutStream.subscribe(
                      request, "test", JobFilter.parse(Map.of()), List.of(), caller);
                });
    return ApiTestClient.at(http.listen(0, "127.0.0.1").await().actualPort());
  }
}
