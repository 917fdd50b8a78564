package io.coxswain.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.BoundedJsonReader;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.testing.Fuzz;
import io.coxswain.text.Json;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.Runtime.TypeMeta;
import io.kubernetes.client.proto.Runtime.Unknown;
import io.kubernetes.client.proto.V1;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ListPageDecoderTest {
  private static final FieldFilter FIELDS = FieldFilter.of("spec");
  private static final List<String> PIECES =
      List.of("a", "é", "😀", "\n", "\"", "\\", "{", "}", "[", "]", ",", ":");
  private static final String SKIPPED = "(skipped)";

  private final List<JsonNode> objects = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final ListPageDecoder.Items items =
      new ListPageDecoder.Items() {
        @Override
        public void accept(JsonNode object) {
          objects.add(object);
          names.add(ApiPaths.nameOf(object));
        }

        @Override
        public void skipped() {
          names.add(SKIPPED);
        }
      };

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSameObjectsComeOutWhereverTheNetworkCutsThem(boolean protobuf) {
    Fuzz.times(
        500,
        random -> {
          names.clear();
          List<String> wanted =
              Stream.generate(() -> Fuzz.text(random, random.nextInt(9) == 0 ? 3_000 : 9, PIECES))
                  .limit(random.nextInt(6))
                  .toList();
          int largestChunk = Fuzz.oneOf(random, List.of(2, 50, 20_000));

          ListPageDecoder page = feed(protobuf, listOf(protobuf, wanted), random, largestChunk);

          assertThat(names).isEqualTo(wanted);
          assertThat(Json.text(page.metadata(), "resourceVersion")).isEqualTo("7");
          assertThat(Json.text(page.metadata(), "continue")).isEqualTo("more");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anObjectComesOutBeforeThePageEndsAndAPageThatIsCutShortIsRefused(boolean protobuf) {
    Buffer whole = listOf(protobuf, List.of("first", "x".repeat(1_000)));

    ListPageDecoder page = feed(protobuf, whole.slice(0, 500), new Random(0), 50);

    assertThat(names).containsExactly("first");
    assertThatThrownBy(page::metadata).isInstanceOf(RuntimeException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anObjectThatIsTooLongIsSkippedAlone(boolean protobuf) {
    List<String> all =
        List.of("before", "x".repeat(WatchEventDecoder.LONGEST_EVENT + 200_000), "after");

    ListPageDecoder page = feed(protobuf, listOf(protobuf, all), new Random(0), 100_000);

    assertThat(names).containsExactly("before", SKIPPED, "after");
    assertThat(page.metadata().has("resourceVersion")).isTrue();
  }

  @Test
  void longKeysAreReadAndWhatIsTooDeepOrTooMuchIsCut() {
    String key = "k".repeat(1_000_000);
    String list =
        "{'items': [{'spec': {'%s': 1}}, {'spec': %s}, {'spec': [%s0], 'metadata': {'name': 'n'}}]}"
            .formatted(key, "[".repeat(10_000) + "]".repeat(10_000), "{},".repeat(400_000));

    feed(false, Buffer.buffer(list.replace('\'', '"')), new Random(0), 20_000);

    assertThat(objects.get(0).path("spec").has(key)).isTrue();
    assertThat(objects.get(1).path("spec").toString()).hasSize(2 * BoundedJsonReader.DEEPEST);
    assertThat(objects.get(2).path("spec").size()).isEqualTo(BoundedJsonReader.MOST_VALUES - 1);
    assertThat(names.get(2)).isEqualTo("n");
  }

  @Test
  void aSpecThatIsCutKeepsTheRunPolicyThatFollowsItsReplicas() {
    String list =
        "{'items': [{'spec': {'jaxReplicaSpecs': {'Worker': [%s0]}, 'runPolicy': {'managedBy': 'x'}}}]}"
            .formatted("0,".repeat(BoundedJsonReader.MOST_VALUES));

    feed(false, Buffer.buffer(list.replace('\'', '"')), new Random(0), 20_000);

    JsonNode spec = objects.get(0).path("spec");
    assertThat(spec.at("/jaxReplicaSpecs/Worker").size()).isLessThan(BoundedJsonReader.MOST_VALUES);
    assertThat(Json.text(spec.path("runPolicy"), "managedBy")).isEqualTo("x");
  }

  private ListPageDecoder feed(boolean protobuf, Buffer bytes, Random random, int largestChunk) {
    ListPageDecoder page =
        protobuf ? new ProtobufListPage(FIELDS, items) : new JsonListPageDecoder(FIELDS, items);
    for (int from = 0; from < bytes.length(); ) {
      int to = Math.min(bytes.length(), from + random.nextInt(largestChunk));
      page.accept(bytes.slice(from, to));
      from = to;
    }
    return page;
  }

  private static Buffer listOf(boolean protobuf, List<String> names) {
    if (!protobuf) {
      ObjectNode list = Json.object().put("kind", "PodList");
      list.putArray("items");
      names.forEach(
          name -> list.withArray("items").addObject().putObject("metadata").put("name", name));
      list.putObject("metadata").put("continue", "more").put("resourceVersion", "7");
      return Buffer.buffer(Json.write(list));
    }
    V1.PodList.Builder list = V1.PodList.newBuilder();
    list.setMetadata(Meta.ListMeta.newBuilder().setResourceVersion("7").setContinue("more"));
    names.forEach(name -> list.addItemsBuilder().getMetadataBuilder().setName(name));
    return Buffer.buffer("k8s\0")
        .appendBytes(
            Unknown.newBuilder()
                .setTypeMeta(TypeMeta.newBuilder().setApiVersion("v1").setKind("PodList"))
                .setRaw(list.build().toByteString())
                .setContentType("")
                .build()
                .toByteArray());
  }
}
