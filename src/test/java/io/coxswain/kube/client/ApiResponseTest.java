package io.coxswain.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ApiResponseTest {
  private static final String STATUS = "{\"kind\": \"Status\", \"message\": \"no such pod\"}";

  @Test
  void theMessageComesFromTheStatusOrElseTheBodyOrElseTheCode() {
    assertThat(ApiResponse.of(404, STATUS).message()).isEqualTo("no such pod");
    assertThat(ApiResponse.of(502, "Bad gateway").message()).isEqualTo("Bad gateway");
    assertThat(ApiResponse.of(500, "").message()).isEqualTo("HTTP status 500");
  }

  @Test
  void aTruncatedBodyHoldsNoObject() {
    for (int length = 0; length < STATUS.length(); length++) {
      assertThat(ApiResponse.of(500, STATUS.substring(0, length)).json().isMissingNode()).isTrue();
    }
  }
}
