package io.coxswain.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.text.Json;
import java.net.ConnectException;
import java.net.URI;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ConnectivityLoggerTest {
  private static final ApiRequest WRITE = ApiRequest.post("/api/v1/pods", Json::object);
  private static final ApiResponse SILENCE = ApiResponse.of(ApiResponse.NO_ANSWER, "silent");

  private final ConnectivityLogger server =
      new ConnectivityLogger(URI.create("https://127.0.0.1:1"));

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
      server.ended(ApiRequest.get("/api/v1/pods?watch=true"), SILENCE, System.nanoTime());
      assertThat(server.holds()).isTrue();
    }

    server.ended(WRITE, SILENCE, System.nanoTime());
    assertThat(server.holds()).isFalse();
  }
}
