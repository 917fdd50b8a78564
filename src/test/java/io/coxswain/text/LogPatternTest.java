package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogPatternTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "((a{1000}){1000}){1000}",
        "a{1000}(?i){1000}(?i){1000}(?i){1000}",
        "a{1000}\\Q\\E{1000}\\Q\\E{1000}",
        "(([)]{1000}){1000}){1000}",
        "((\\){1,1000}){1,1000}){1000,}",
        "(abc){500}"
      })
  void aPatternThatExpandsTooFarIsRefused(String text) {
    assertThatThrownBy(() -> LogPattern.parse(text)).hasMessageContaining("too large");
  }

  @Test
  void countsSideBySideAreNotMultiplied() {
    LogPattern pattern = LogPattern.parse("\\d{4}-\\d{2}-\\d{2} .{0,80} [0-9a-f]{32} (Xid){1,9}");

    assertThat(pattern.isFoundIn("2026-01-02 gpu " + "0".repeat(32) + " Xid 79")).isTrue();
  }

  @Test
  void aPatternThatWouldBacktrackForEverEnds() {
    assertThat(LogPattern.parse("^(a+)+$").isFoundIn("a".repeat(10_000) + "!")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(?<=a)b", "(a)\\1", "a(", "[a", "*a"})
  void whatRe2CannotReadIsRefusedWithTheCause(String text) {
    assertThatThrownBy(() -> LogPattern.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("RE2's syntax");
  }

  @Test
  void aLongPatternIsRefused() {
    assertThatThrownBy(() -> LogPattern.parse("a".repeat(1001)))
        .hasMessage("write at most 1000 characters");
  }

  @ParameterizedTest
  @ValueSource(strings = {"it (?P<step>\\d+)(?P<total>/\\d+)?", "it (?<step>\\d+)(?<total>/\\d+)?"})
  void groupsAreNamedInPythonsStyleOrJavas(String text) {
    assertThat(LogPattern.parse(text).groupsIn("at it 12")).isEqualTo(Map.of("step", "12"));
  }
}
