package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntRangesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,42-44 | 1,42-44 | 4",
        "3, 1 - 2 ,2 | 1-3 | 3",
        "255-255 | 255 | 1",
        "'' | '' | 0"
      })
  void isWrittenInItsShortestForm(String text, String written, int size) {
    assertThat(IntRanges.parse(text, 1, 255))
        .hasToString(written)
        .isEqualTo(IntRanges.parse(written, 1, 255));
    assertThat(IntRanges.parse(text, 1, 255).stream()).hasSize(size);
  }

  @ParameterizedTest
  @CsvSource({"-1, false", "41, false", "42, true", "44, true", "45, false"})
  void includesBothEnds(int number, boolean member) {
    assertThat(IntRanges.parse("42-44", 1, 255).contains(number)).isEqualTo(member);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "256", "1-256", "5-3", "1,", ",", "-1", "a", "1-2-3", "99999999999"})
  void anythingElseGetsTheRemedy(String text) {
    assertThatThrownBy(() -> IntRanges.parse(text, 1, 255)).hasMessageContaining("from 1 to 255");
  }
}
