package io.coxswain.local.node;

import static io.coxswain.local.node.EnvVariable.Origin.LITERAL;
import static io.coxswain.local.node.EnvVariable.Origin.LOOKED_UP;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvVariableTest {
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
    assertThat(EnvVariable.expand(text, Map.of("A", "one", "TRICKY", "$(A)\\1")))
        .isEqualTo(expanded);
  }

  @Test
  void onlyWrittenValuesExpandAndOnlyFromEarlierEntries() {
    assertThat(
            EnvVariable.resolve(
                List.of(
                    new EnvVariable("EARLY", "$(A)", LITERAL),
                    new EnvVariable("A", "one", LITERAL),
                    new EnvVariable("SECRET", "$(A)", LOOKED_UP),
                    new EnvVariable("A", "$(A) more", LITERAL))))
        .isEqualTo(Map.of("EARLY", "$(A)", "SECRET", "$(A)", "A", "one more"));
  }
}
