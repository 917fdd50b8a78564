package io.coxswain.local;

import static io.coxswain.local.Variable.Origin.LITERAL;
import static io.coxswain.local.Variable.Origin.LOOKED_UP;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariableTest {
  @ParameterizedTest
  @CsvSource({
    "$(A)-$(A), one-one",
    "$(MISSING), $(MISSING)",
    "$$(A), $(A)",
    "$$$(A), $one",
    "$A ${A} $(A, $A ${A} $(A",
    "$(TRICKY), $(A)\\1"
  })
  void referencesExpandAsInKubernetes(String text, String expanded) {
    assertThat(Variable.expand(text, Map.of("A", "one", "TRICKY", "$(A)\\1"))).isEqualTo(expanded);
  }

  @Test
  void onlyWrittenValuesExpandAndOnlyFromEarlierEntries() {
    assertThat(
            Variable.resolve(
                List.of(
                    new Variable("EARLY", "$(A)", LITERAL),
                    new Variable("A", "one", LITERAL),
                    new Variable("SECRET", "$(A)", LOOKED_UP),
                    new Variable("A", "$(A) more", LITERAL))))
        .isEqualTo(Map.of("EARLY", "$(A)", "SECRET", "$(A)", "A", "one more"));
  }
}
