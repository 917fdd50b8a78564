package io.coxswain.local.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContainerLogTest {
  private final ContainerLog log = new ContainerLog();
  private final List<String> echoed = new ArrayList<>();

  @Test
  void emptyAndUnfinishedLinesAreKept() {
    write("één\n\nlast");

    assertThat(echoed).containsExactly("één", "", "last");
  }

  @Test
  void anEndlessLineIsSplit() {
    write("x".repeat(ContainerLog.MAX_LINE_LENGTH + 5));

    assertThat(echoed).extracting(String::length).containsExactly(ContainerLog.MAX_LINE_LENGTH, 5);
  }

  @Test
  void theOldestLinesAreDropped() {
    write("old\n" + "new\n".repeat(ContainerLog.MAX_LINES));

    assertThat(log.from(0))
        .hasSize(ContainerLog.MAX_LINES)
        .allMatch(line -> line.text().equals("new"));
  }

  @Test
  void theTailIsLimitedInLinesAndInLength() {
    write("a\n".repeat(100));
    assertThat(log.tail()).isEqualTo("a\n".repeat(80));

    write("b".repeat(5000) + "end\n");
    assertThat(log.tail()).hasSize(2048).endsWith("end\n");
  }

  private void write(String text) {
    log.readFrom(new ByteArrayInputStream(text.getBytes(UTF_8)), echoed::add);
  }
}
