package io.coxswain.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.job.Json;
import java.net.ConnectException;
import java.net.URI;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ReachabilityTest {
  private static final Request WRITE = Request.post("/api/v1/pods", Json::object);
  private static final Reply SILENCE = Reply.of(Reply.NO_ANSWER, "silent");

  private final Reachability server = new Reachability(URI.create("https://127.0.0.1:1"));

  @Test
  void aRequestLeftOverFromAnOutageDoesNotBeginAnother() {
    long duringOutage = System.nanoTime();
    server.cannotConnect(new ConnectException("refused"), duringOutage);
    assertThat(server.holds()).isFalse();

    server.answered();
    server.cannotConnect(new TimeoutException("timed out"), duringOutage - 1);
    assertThat(server.holds()).isTrue();
  }

  @Test
  void onlyThreeUnansweredWritesInARowAreAnOutage() {
    for (int round = 0; round < 2; round++) {
      server.answered();
      server.ended(WRITE, SILENCE, System.nanoTime());
      server.ended(WRITE, SILENCE, System.nanoTime());
      server.ended(Request.get("/api/v1/pods?watch=true"), SILENCE, System.nanoTime());
      assertThat(server.holds()).isTrue();
    }

    server.ended(WRITE, SILENCE, System.nanoTime());
    assertThat(server.holds()).isFalse();
  }
}
