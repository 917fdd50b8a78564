package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "500m, 500m",
    "1.5, 1500m",
    "2k, 2000",
    "1e3, 1000",
    "1536Mi, 1536Mi",
    "0.5Gi, 512Mi",
    "1n, 1m",
    "lots, 0",
    "1e999999999, 0"
  })
  void anAmountIsWrittenExactlyOrRoundedUp(String text, String written) {
    assertThat(Quantities.format(Quantities.parse(Json.MAPPER.stringNode(text))))
        .isEqualTo(written);
  }
}
