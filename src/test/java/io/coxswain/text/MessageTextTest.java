package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTextTest {

  @Test
  void textLosesAllThatATerminalWouldActOn() {
    assertThat(MessageText.oneLine("\033[31mred\r\n\tline\007bell" + (char) 0x202E + "\n"))
        .isEqualTo("red line bell");
  }

  @ParameterizedTest
  @CsvSource({
    "abcdefgh, abcdefgh, abcdefgh",
    "abcdefghi, abcde..., ...efghi",
    "ääääö, ää..., ...äö",
    "😀😀😁, 😀..., ...😁"
  })
  void textIsCutToItsBytesBetweenCharacters(String text, String head, String tail) {
    assertThat(MessageText.head(text, 8)).isEqualTo(head);
    assertThat(MessageText.tail(text, 8)).isEqualTo(tail);
  }

  @Test
  void aColourCodeGoesWholeEvenAfterABlank() {
    assertThat(MessageText.oneLine("step 3\n\33[1;31mloss \33[0m\33[1mis NaN"))
        .isEqualTo("step 3 loss is NaN");
    assertThat(MessageText.oneLine("a" + " \33[0m".repeat(100_000) + "b")).isEqualTo("a b");
  }
}
