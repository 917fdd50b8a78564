package io.coxswain.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTest {
  private static final Map<String, String> LABELS =
      Map.of("team", "ml", "example.com/sweep", "lr-7", "flag", "");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          '';true
          team=ml;true
          team == ml;true
          team=ML;false
          team!=ml;false
          other!=ml;true
          team;true
          !team;false
          ! other;true
          flag=;true
          other=;false
          team in (speech, ml);true
          team in(speech);false
          team notin (speech,vision);true
          other notin (ml);true
          other in (ml);false
          flag in (a,);true
          team in (a,ml), example.com/sweep=lr-7 ,!other;true
          team=ml,team=speech;false
          """)
  void matchesAsKubernetesDoes(String selector, boolean matches) {
    assertThat(LabelSelector.parse(selector).matches(LABELS)).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=ml",
        "team=ml,",
        "team=m l",
        "team in ml",
        "team in (ml",
        "!team=ml",
        "a/b/c",
        "team=a=b",
        "team=-ml",
        "team='ml'",
        "team=a,b)",
        "Example.com/a"
      })
  void refusesWhatIsNoSelector(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LabelSelector.parse(text))
        .withMessageContaining("kubectl -l");
  }

  @Test
  void refusesASelectorPastItsLength() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LabelSelector.parse("a,".repeat(600) + "a"))
        .withMessageContaining("1024");
  }
}
