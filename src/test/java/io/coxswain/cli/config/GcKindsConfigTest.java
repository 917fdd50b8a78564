package io.coxswain.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.operator.OperatorOptions;
import io.coxswain.operator.gc.CollectedKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code gc.kinds} and the label selectors of the configuration. */
class GcKindsConfigTest {
  @TempDir Path folder;

  @Test
  void noKindIsListedByDefault() {
    assertThat(Configuration.of(null, Map.of(), Map.of()).operator().collectedKinds()).isEmpty();
  }

  @Test
  void anUnknownKindSaysWhereItsOutcomeIs() throws IOException {
    CollectedKind kind =
        read("gc: {kinds: {runs: {api-version: example.com/v1, resource: runs, selector: [a=b, c],"
                + " outcome-field: status.state, succeeded: Done, failed: [Lost, Broken],"
                + " end-time-field: status.end}}}")
            .collectedKinds()
            .get(0);

    assertThat(
            List.of(
                kind.resource().resource(),
                kind.selector(),
                kind.outcomeField(),
                kind.endTimeField()))
        .containsExactly("runs.example.com", "a=b,c", "status.state", "status.end");
    assertThat(kind.failure().words()).containsExactly("Lost", "Broken");
  }

  @Test
  void anEmptyListSelectsEveryObject() throws IOException {
    assertThat(
            read("gc.kinds.k: {api-version: batch/v1, resource: jobs, selector: []}")
                .collectedKinds())
        .map(CollectedKind::selector)
        .containsExactly("");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jobs                                                           | "gc.kinds.k" is not a configuration key; each name
          {api-version: batch/v1, resource: jobs}                        | gc.kinds.k needs the key selector
          {api-version: batch/v1, resource: jobs, selectr: a}            | did you mean selector?
          {api-version: batch/v1, resource: Job, selector: a}            | is not valid for gc.kinds.k.resource
          {api-version: batch, resource: jobs, selector: a}              | such as batch/v1
          {api-version: batch/v1, resource: jobs, selector: a b}         | write a label selector
          {api-version: batch/v1, resource: jobs, selector: a=b,c.io/d=e} | "gc.kinds.k.c.io/d=e" has no value
          {api-version: batch/v1, resource: jobs, selector: a, dry-run:true} | "gc.kinds.k.dry-run:true" has no value
          {api-version: batch/v1, resource: jobs, selector: a, dry-run: } | "gc.kinds.k.dry-run" has no value
          {api-version: a.io/v1, resource: runs, selector: a}            | needs the key outcome-field
          {api-version: kubeflow.org/v1, resource: tfjobs, selector: a}  | names a kind that Coxswain runs
          {api-version: batch/v1, resource: jobs, selector: a, failed: Complete} | in both succeeded and failed
          """)
  void aMistakeIsNamedWithItsLine(String entry, String message) {
    assertThatThrownBy(() -> read("gc:\n  kinds:\n    k: " + entry))
        .hasMessageContainingAll("coxswain.yaml:3: ", message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "!a", "a.io/b=c", "a!=b, c==d", "a=", "a in (b, c),d notin (e)"})
  void aSelectorIsAccepted(String selector) throws IOException {
    assertThat(read("namespace-selector: '" + selector + "'").namespaceSelector())
        .isEqualTo(selector);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a: b", "a=b,", "=b", "a in b", "a in (b", "!a=b", "a=b&watch=true"})
  void aBadSelectorIsRefused(String selector) {
    assertThatThrownBy(() -> read("namespace-selector: '" + selector + "'"))
        .hasMessageContaining("is not valid for namespace-selector; write a label selector");
  }

  private OperatorOptions read(String text) throws IOException {
    return Configuration.of(
            Files.writeString(folder.resolve("coxswain.yaml"), text), Map.of(), Map.of())
        .operator();
  }
}
