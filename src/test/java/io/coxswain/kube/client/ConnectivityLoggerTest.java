package io.coxswain.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.text.Json;
import java.net.ConnectException;
import java.net.URI;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ConnectivityLoggerTest {
  private static final ApiRequest WRITE = ApiRequest.post("/api/v1/pods", Json::object);
  private static final ApiResponse NO_RESPONSE = ApiResponse.of(ApiResponse.NO_ANSWER, "silent");

  private final ConnectivityLogger connectivity =
      new ConnectivityLogger(URI.create("https://127.0.0.1:1"));

  @Test
  void aRequestLeftOverFromAnOutageDoesNotBeginAnother() {
    long duringOutage = System.nanoTime();
    connectivity.connectFailed(new ConnectException("refused"), duringOutage);
    assertThat(connectivity.isReachable()).isFalse();

    connectivity.responseReceived();
    connectivity.connectFailed(new TimeoutException("timed out"), duringOutage - 1);
    assertThat(connectivity.isReachable()).isTrue();
  }

  @Test
  void onlyThreeUnansweredWritesInARowAreAnOutage() {
    for (int round = 0; round < 2; round++) {
      connectivity.responseReceived();
      connectivity.requestEnded(WRITE, NO_RESPONSE, System.nanoTime());
      connectivity.requestEnded(WRITE, NO_RESPONSE, System.nanoTime());
      connectivity.requestEnded(
          ApiRequest.get("/api/v1/pods?watch=true"), NO_RESPONSE, System.nanoTime());
      assertThat(connectivity.isReachable()).isTrue();
    }

    connectivity.requestEnded(WRITE, NO_RESPONSE, System.nanoTime());
    assertThat(connectivity.isReachable()).isFalse();
  }
}
