package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.model.CleanPodPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChoicesTest {
  @ParameterizedTest
  @CsvSource({"wroker, Worker", "workers, Worker", "cheif, Chief", "Launcher,", "'',"})
  void aMisspeltNameGetsAHintOnlyIfOneIsClose(String typed, String meant) {
    assertThat(Choices.closest(typed, List.of("Chief", "Worker")).orElse(null)).isEqualTo(meant);
  }

  @Test
  void aChoiceMatchesInAnyCaseOrListsTheOthers() {
    List<CleanPodPolicy> choices = CleanPodPolicy.IN_MANIFESTS;

    assertThat(Choices.choose("rUNNING", choices)).isEqualTo(CleanPodPolicy.RUNNING);
    assertThatThrownBy(() -> Choices.choose("x", choices)).hasMessage("use None, Running or All");
  }
}
