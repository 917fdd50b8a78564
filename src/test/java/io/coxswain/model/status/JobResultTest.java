package io.coxswain.model.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobResultTest {
  @Test
  void theNumbersAreTheFiniteOnesAtTheTopOfAnObject() {
    assertThat(
            JobResult.numbersOf(
                """
                {"loss": NaN, "accuracy": 0.5, "steps": 7, "path": "/ckpt", "huge": 1e999, "more": {"a": 1}}\
                """))
        .isEqualTo(Map.of("accuracy", 0.5, "steps", 7.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "done", "0.5", "[1]", "{\"loss\": 0."})
  void anyOtherResultHasNone(String result) {
    assertThat(JobResult.numbersOf(result)).isEmpty();
  }
}
