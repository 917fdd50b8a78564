package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.model.CleanPodPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
  @ParameterizedTest
  @CsvSource({"wroker, Worker", "workers, Worker", "cheif, Chief", "Launcher,", "'',"})
  void aMisspeltNameGetsAHintOnlyIfOneIsClose(String typed, String meant) {
    assertThat(Words.closest(typed, List.of("Chief", "Worker")).orElse(null)).isEqualTo(meant);
  }

  @Test
  void aChoiceMatchesInAnyCaseOrListsTheOthers() {
    List<CleanPodPolicy> choices = CleanPodPolicy.IN_MANIFESTS;

    assertThat(Words.choose("rUNNING", choices)).isEqualTo(CleanPodPolicy.RUNNING);
    assertThatThrownBy(() -> Words.choose("x", choices)).hasMessage("use None, Running or All");
  }

  @Test
  void textLosesAllThatATerminalWouldActOn() {
    assertThat(Words.oneLine("\033[31mred\r\n\tline\007bell" + (char) 0x202E + "\n"))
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
    assertThat(Words.head(text, 8)).isEqualTo(head);
    assertThat(Words.tail(text, 8)).isEqualTo(tail);
  }

  @Test
  void aColourCodeGoesWholeEvenAfterABlank() {
    assertThat(Words.oneLine("step 3\n\33[1;31mloss \33[0m\33[1mis NaN"))
        .isEqualTo("step 3 loss is NaN");
    assertThat(Words.oneLine("a" + " \33[0m".repeat(100_000) + "b")).isEqualTo("a b");
  }
}
