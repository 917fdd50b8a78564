package io.coxswain.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.BoundedJsonReader;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.testing.Fuzz;
import io.coxswain.text.Json;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ListPageDecoderTest {
  private static final FieldFilter FIELDS = FieldFilter.of("spec");
  private static final List<String> PIECES =
      List.of("a", "é", "😀", "\n", "\"", "\\", "{", "}", "[", "]", ",", ":");
  private static final String SKIPPED = "(skipped)";

  private final List<JsonNode> objects = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final ListPageDecoder.ItemHandler items =
      new ListPageDecoder.ItemHandler() {
        @Override
        public void accept(JsonNode object) {
          objects.add(object);
          names.add(ApiPaths.nameOf(object));
        }

        @Override
        public void skippedOversized() {
          names.add(SKIPPED);
        }
      };

  @Test
  void theSameObjectsAreDecodedWhereverTheChunksEnd() {
    Fuzz.times(
        500,
        random -> {
          names.clear();
          List<String> wanted =
              Stream.generate(() -> Fuzz.text(random, random.nextInt(9) == 0 ? 3_000 : 9, PIECES))
                  .limit(random.nextInt(6))
                  .toList();
          int maxChunk = Fuzz.oneOf(random, List.of(2, 50, 20_000));

          ListPageDecoder page = feed(listOf(wanted), random, maxChunk);

          assertThat(names).isEqualTo(wanted);
          assertThat(Json.text(page.metadata(), "resourceVersion")).isEqualTo("7");
          assertThat(Json.text(page.metadata(), "continue")).isEqualTo("more");
        });
  }

  @Test
  void anObjectIsDecodedBeforeThePageEndsAndATruncatedPageIsRefused() {
    Buffer whole = listOf(List.of("first", "x".repeat(1_000)));

    ListPageDecoder page = feed(whole.slice(0, 500), new Random(0), 50);

    assertThat(names).containsExactly("first");
    assertThatThrownBy(page::metadata).isInstanceOf(RuntimeException.class);
  }

  @Test
  void anObjectThatIsTooLongIsSkippedAlone() {
    List<String> all =
        List.of("before", "x".repeat(WatchEventDecoder.MAX_OBJECT_BYTES + 200_000), "after");

    ListPageDecoder page = feed(listOf(all), new Random(0), 100_000);

    assertThat(names).containsExactly("before", SKIPPED, "after");
    assertThat(page.metadata().has("resourceVersion")).isTrue();
  }

  @Test
  void longKeysAreReadAndExcessDepthOrSizeIsTruncated() {
    String key = "k".repeat(1_000_000);
    String list =
        "{'items': [{'spec': {'%s': 1}}, {'spec': %s}, {'spec': [%s0], 'metadata': {'name': 'n'}}]}"
            .formatted(key, "[".repeat(10_000) + "]".repeat(10_000), "{},".repeat(400_000));

    feed(Buffer.buffer(list.replace('\'', '"')), new Random(0), 20_000);

    assertThat(objects.get(0).path("spec").has(key)).isTrue();
    assertThat(objects.get(1).path("spec").toString()).hasSize(2 * BoundedJsonReader.MAX_DEPTH);
    assertThat(objects.get(2).path("spec").size()).isEqualTo(BoundedJsonReader.MAX_VALUES - 1);
    assertThat(names.get(2)).isEqualTo("n");
  }

  @Test
  void aTruncatedSpecKeepsTheRunPolicyThatFollowsItsReplicas() {
    String list =
        "{'items': [{'spec': {'jaxReplicaSpecs': {'Worker': [%s0]}, 'runPolicy': {'managedBy': 'x'}}}]}"
            .formatted("0,".repeat(BoundedJsonReader.MAX_VALUES));

    feed(Buffer.buffer(list.replace('\'', '"')), new Random(0), 20_000);

    JsonNode spec = objects.get(0).path("spec");
    assertThat(spec.at("/jaxReplicaSpecs/Worker").size()).isLessThan(BoundedJsonReader.MAX_VALUES);
    assertThat(Json.text(spec.path("runPolicy"), "managedBy")).isEqualTo("x");
  }

  private ListPageDecoder feed(Buffer bytes, Random random, int maxChunk) {
    ListPageDecoder page = new ListPageDecoder(FIELDS, items);
    for (int from = 0; from < bytes.length(); ) {
      int to = Math.min(bytes.length(), from + random.nextInt(maxChunk));
      page.accept(bytes.slice(from, to));
      from = to;
    }
    return page;
  }

  private static Buffer listOf(List<String> names) {
    ObjectNode list = Json.object().put("kind", "PodList");
    list.putArray("items");
    names.forEach(
        name -> list.withArray("items").addObject().putObject("metadata").put("name", name));
    list.putObject("metadata").put("continue", "more").put("resourceVersion", "7");
    return Buffer.buffer(Json.write(list));
  }
}
