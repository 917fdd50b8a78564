package io.coxswain.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimedLineDecoderTest {
  private static final String TIME = "2030-01-01T00:00:00.000000001Z";

  private final List<TimedLine> lines = new ArrayList<>();
  private final TimedLineDecoder decoder = new TimedLineDecoder(lines::add);

  @Test
  void aChunkMayEndAnywhere() {
    for (byte each : (TIME + " caf\u00e9\n" + TIME + " \n" + TIME + " no end").getBytes(UTF_8)) {
      decoder.accept(new byte[] {each});
    }

    assertThat(lines).hasSize(2);
    assertThat(decoder.end()).isEmpty();
    assertThat(lines).map(TimedLine::text).containsExactly("caf\u00e9", "", "no end");
  }

  @Test
  void anOverlongLineIsSplitBetweenCharacters() {
    String text = "\u20ac".repeat(TimedLineDecoder.MAX_LINE_BYTES);

    decoder.accept((TIME + " " + text + "\n").getBytes(UTF_8));

    assertThat(lines).hasSizeGreaterThan(2).map(TimedLine::time).containsOnly(Instant.parse(TIME));
    assertThat(lines.stream().map(TimedLine::text).collect(joining())).isEqualTo(text);
  }

  @Test
  void textWithoutATimeIsTheKubeletsError() {
    decoder.accept("unable to retrieve container logs".getBytes(UTF_8));

    assertThat(decoder.end()).isEqualTo("unable to retrieve container logs");
    assertThat(lines).isEmpty();
  }
}
