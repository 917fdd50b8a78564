package io.coxswain.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.node.NodeListener.Source;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

/** Tests how local mode prints the output of containers. */
class ConsoleOutputTest {
  private static final Source WORKER = new Source("default", "j-worker-0", "tensorflow", true);

  private final StringWriter screen = new StringWriter();
  private final ConsoleOutput console = new ConsoleOutput(new PrintWriter(screen));

  @Test
  void eachLineIsPrefixedWithItsPodsName() {
    console.output(new Source("ml", "j-ps-0", "proxy", false), "one");
    console.output(WORKER, "two");

    assertThat(screen.toString().lines())
        .containsExactly("ml/j-ps-0:proxy | one", "j-worker-0      | two");
  }

  @Test
  void aProgressBarShowsItsLastState() {
    console.output(WORKER, "10%\r50%\r100%\r");

    assertThat(screen.toString().lines()).containsExactly("j-worker-0 | 100%");
  }

  @Test
  void textFromAJobCannotControlTheTerminalOrForgeANotice() {
    console.output(WORKER, "\033[31mred\033[0m\033]0;title\007\b\tend");
    console.notice("Failed: \033[2Jboom\n==> Succeeded");

    assertThat(screen.toString().lines())
        .containsExactly("j-worker-0 | red\tend", "==> Failed: boom", "    ==> Succeeded");
  }
}
