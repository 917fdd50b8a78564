package io.coxswain.kube.watch;

import static io.coxswain.testing.Manifests.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.kube.client.FieldFilter;
import io.coxswain.testing.Fuzz;
import io.coxswain.text.Json;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class WatchEventDecoderFuzzTest {
  private static final JsonMapper STRICT = new JsonMapper();
  private static final FieldFilter FIELDS = FieldFilter.of("spec.kept");
  private static final List<String> PIECES =
      List.of("a", "é", "😀", "\n", "\r", "\"", "\\", "{", "}", "[", "]", ",", ":", "\0", "1e999");

  @Test
  void theSameEventsAreDecodedWhereverTheChunksEnd() {
    Fuzz.times(
        1_000,
        random -> {
          List<JsonNode> wanted = new ArrayList<>();
          StringBuilder stream = new StringBuilder();
          for (int count = random.nextInt(8); count > 0; count--) {
            ObjectNode event = event(random);
            wanted.add(event.deepCopy());
            event.withObject("/object/spec").set("skipped", event(random));
            stream
                .append(Json.write(event))
                .append(Fuzz.oneOf(random, List.of("\n", "\r\n", "\n\n")));
          }
          String unfinished = Json.write(event(random));
          stream.append(unfinished, 0, random.nextInt(unfinished.length() + 1));
          List<JsonNode> seen = new ArrayList<>();

          feed(random, stream.toString(), seen::add);

          assertThat(seen).isEqualTo(wanted);
        });
  }

  @Test
  void aDamagedLineIsRefusedOrReadAsAWholeParserReadsIt() {
    AtomicInteger refused = new AtomicInteger();
    Fuzz.times(
        5_000,
        random -> {
          String line = Json.write(event(random));
          String stream = Fuzz.damage(random, line + "\n" + line, PIECES) + "\n";
          List<JsonNode> seen = new ArrayList<>();
          try {
            feed(random, stream, seen::add);
          } catch (JacksonException e) {
            refused.incrementAndGet();
            return;
          }
          List<JsonNode> types =
              Stream.of(new String(stream.getBytes(UTF_8), UTF_8).split("\n", -1))
                  .map(each -> STRICT.readTree(each.getBytes(UTF_8)))
                  .filter(event -> !event.isMissingNode())
                  .map(event -> event.path("type"))
                  .toList();
          assertThat(seen).as(stream).map(event -> event.path("type")).isEqualTo(types);
        });
    assertThat(refused.get()).isPositive();
  }

  @Test
  void anEventThatNeverEndsIsRefused() {
    WatchEventDecoder events = new WatchEventDecoder(FIELDS, event -> {});
    Buffer megabyte = Buffer.buffer("x".repeat(1 << 20));
    IntStream.range(0, WatchEventDecoder.MAX_OBJECT_BYTES >> 20)
        .forEach(unused -> events.accept(megabyte));

    assertThatThrownBy(() -> events.accept(megabyte)).hasMessageContaining("longer than");
  }

  @Test
  void theCodeAndMessageOfAnErrorEventPassAnyFilter() {
    JsonNode error = json("{'type': 'ERROR', 'object': {'code': 410, 'message': 'too old'}}");
    List<JsonNode> seen = new ArrayList<>();

    new WatchEventDecoder(FieldFilter.IDENTITY, seen::add)
        .accept(Buffer.buffer(Json.write(error) + "\n"));

    assertThat(seen).containsExactly(error);
  }

  private static ObjectNode event(Random random) {
    ObjectNode event = Json.object().put("type", Fuzz.oneOf(random, List.of("ADDED", "DELETED")));
    event
        .withObject("/object/spec")
        .put("kept", Fuzz.text(random, random.nextInt(20) == 0 ? 5_000 : 10, PIECES));
    return event;
  }

  private static void feed(Random random, String stream, Consumer<JsonNode> consumer) {
    feed(random, Buffer.buffer(stream), new WatchEventDecoder(FIELDS, consumer));
  }

  /** Feeds the bytes in chunks of random sizes. */
  private static void feed(Random random, Buffer bytes, WatchEventDecoder events) {
    int maxChunk = Fuzz.oneOf(random, List.of(2, 50, 20_000));
    for (int from = 0; from < bytes.length(); ) {
      int to = Math.min(bytes.length(), from + random.nextInt(maxChunk));
      events.accept(bytes.slice(from, to));
      from = to;
    }
  }
}
