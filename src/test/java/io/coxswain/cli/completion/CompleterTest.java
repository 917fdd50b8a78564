package io.coxswain.cli.completion;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.Coxswain;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompleterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          re | rerun restart resume :4
          logs --att | --attempt :4
          status --state r | Restarting Running :4
          status --kind=tf | tfjob :4
          usage --group-by n | namespace node :4
          completion z | zsh :4
          check a.yaml b | :0
          logs --kubeconfig a | :0
          logs --attempt 1 | :4
          logs j x | :4
          logs --kubeconfig absent j | :4
          nonsense x | :4
          """)
  void completesTheLastWord(String line, String candidates) throws InterruptedException {
    assertThat(Completer.complete(Coxswain.commandLine(), List.of(line.split(" ", -1))))
        .containsExactly(candidates.split(" ", -1));
  }
}
