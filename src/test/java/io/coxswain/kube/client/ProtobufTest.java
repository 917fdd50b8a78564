package io.coxswain.kube.client;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.coxswain.kube.watch.WatchEventDecoder;
import io.coxswain.kube.watch.WatchEventDecoderFuzzTest;
import io.coxswain.testing.Fuzz;
import io.coxswain.text.Json;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.Runtime.RawExtension;
import io.kubernetes.client.proto.Runtime.TypeMeta;
import io.kubernetes.client.proto.Runtime.Unknown;
import io.kubernetes.client.proto.V1;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ProtobufTest {
  private static final List<String> PIECES = List.of("a", "é", "😀", "\n", "\"", "\0");

  @Test
  void theTableIsWhatTheDescriptorsGenerate() throws IOException {
    if (System.getProperty("regenerate") != null) {
      Files.writeString(ProtobufTable.FILE, ProtobufTable.text());
    }
    assertThat(Files.readString(ProtobufTable.FILE))
        .withFailMessage("%s is stale. Run: %s", ProtobufTable.FILE, ProtobufTable.COMMAND)
        .isEqualTo(ProtobufTable.text());
  }

  @Test
  void textsAndNumbersOfAnySizeAreWrittenAsTheLibraryReadsThem() throws IOException {
    for (int length : List.of(0, 1, 127, 128, 1_000, 16_383, 16_384, 3_000_000)) {
      for (long number : List.of(0L, 127L, 128L, -1L, Long.MIN_VALUE, Long.MAX_VALUE)) {
        ObjectNode pod = podWith("{'priority': -7, 'containers': [{}]}");
        pod.withObject("/spec").put("activeDeadlineSeconds", number);
        pod.withObject("/spec/containers/0").put("image", "x".repeat(length));

        V1.PodSpec spec = parsedByTheLibrary(ProtobufWriter.write(pod).orElseThrow()).getSpec();

        assertThat(spec.getPriority()).isEqualTo(-7);
        assertThat(spec.getActiveDeadlineSeconds()).isEqualTo(number);
        assertThat(spec.getContainers(0).getImage()).hasSize(length);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'fieldOfTomorrow': 1}",
        "{'volumes': [{'name': 'v', 'sourceOfTomorrow': {}}]}",
        "{'volumes': [{'volumeSource': {'emptyDir': {}}}]}",
        "{'NodeName': 'n'}",
        "{'nodeName': 5}",
        "{'hostNetwork': 'true'}",
        "{'priority': 2147483648}",
        "{'priority': 1.5}",
        "{'activeDeadlineSeconds': 9223372036854775808}",
        "{'containers': {'name': {}}}",
        "{'containers': [null]}",
        "{'containers': ['main']}",
        "{'nodeSelector': ['a']}",
        "{'nodeSelector': {'a': null}}",
        "{'overhead': {'cpu': 'plenty'}}",
        "{'containers': [{'livenessProbe': {'tcpSocket': {'port': true}}}]}",
        "{'volumes': [{'ephemeral': {'volumeClaimTemplate': {'metadata': {'creationTimestamp':"
            + " '2026-01-01T00:00:00Z'}}}}]}"
      })
  void whatProtobufCannotSayIsLeftToJson(String spec) {
    assertThat(ProtobufWriter.write(podWith(spec))).isEmpty();
  }

  @Test
  void otherKindsAreLeftToJson() {
    assertThat(ProtobufWriter.write(podWith("{}").put("apiVersion", "example.org/v1"))).isEmpty();
    assertThat(ProtobufWriter.write(json("{'apiVersion': 'v1', 'kind': 'Status'}"))).isEmpty();
    assertThat(ProtobufWriter.write(Json.parse("[]"))).isEmpty();
  }

  @Test
  void nullMeansNotSet() {
    assertThat(ProtobufWriter.write(podWith("{'nodeName': null, 'volumes': null}")).orElseThrow())
        .isEqualTo(ProtobufWriter.write(podWith("{}")).orElseThrow());
  }

  @Test
  void theSameEventsComeOutWhereverTheNetworkCutsThem() {
    Fuzz.times(
        500,
        random -> {
          List<JsonNode> wanted = new ArrayList<>();
          Buffer stream = Buffer.buffer();
          for (int count = random.nextInt(8); count > 0; count--) {
            ObjectNode pod = randomPod(random);
            stream.appendBuffer(frameOf(pod));
            pod.withObject("/spec").remove("containers");
            wanted.add(Json.object().put("type", "ADDED").set("object", pod));
          }
          Buffer unfinished = frameOf(randomPod(random));
          stream.appendBuffer(unfinished, 0, random.nextInt(unfinished.length()));
          List<JsonNode> seen = new ArrayList<>();

          WatchEventDecoderFuzzTest.feed(
              random,
              stream,
              new WatchEventDecoder(
                  Protobuf.MEDIA_TYPE, FieldFilter.of("spec.nodeName"), seen::add));

          assertThat(seen).isEqualTo(wanted);
        });
  }

  @Test
  void theCodeOfAWatchsErrorIsRead() {
    byte[] status =
        Unknown.newBuilder()
            .setTypeMeta(TypeMeta.newBuilder().setApiVersion("v1").setKind("Status"))
            .setRaw(Meta.Status.newBuilder().setCode(410).setMessage("old").build().toByteString())
            .build()
            .toByteArray();
    List<JsonNode> seen = new ArrayList<>();

    new WatchEventDecoder(Protobuf.MEDIA_TYPE, FieldFilter.IDENTITY, seen::add)
        .accept(frameOf("ERROR", Buffer.buffer("k8s\0").appendBytes(status).getBytes()));

    assertThat(seen)
        .containsExactly(
            json(
                "{'type': 'ERROR', 'object': {'apiVersion': 'v1', 'kind': 'Status', 'code': 410,"
                    + " 'message': 'old'}}"));
  }

  @Test
  void aDamagedObjectIsRefusedOrReadAsTheLibraryReadsIt() {
    AtomicInteger refused = new AtomicInteger();
    AtomicInteger compared = new AtomicInteger();
    Fuzz.times(
        5_000,
        random -> {
          byte[] bytes = ProtobufWriter.write(randomPod(random)).orElseThrow();
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
          JsonNode read;
          try {
            read = ProtobufReader.object(bytes, FieldFilter.ALL);
          } catch (UncheckedIOException e) {
            refused.incrementAndGet();
            return;
          }
          try {
            assertThat(Json.text(read.path("spec"), "nodeName"))
                .isEqualTo(parsedByTheLibrary(bytes).getSpec().getNodeName());
            compared.incrementAndGet();
          } catch (IOException e) {
            throw new AssertionError("we read what the library refuses", e);
          }
        });
    assertThat(refused).hasPositiveValue();
    assertThat(compared).hasPositiveValue();
  }

  @Test
  void aReplyThatIsCutShortHoldsNothing() {
    byte[] whole = ProtobufWriter.write(podWith("{'nodeName': 'n'}")).orElseThrow();
    for (int length = Integer.BYTES; length < whole.length; length++) {
      ApiResponse response =
          new ApiResponse(500, Buffer.buffer(Arrays.copyOf(whole, length)), Duration.ZERO);

      assertThat(response.json().isMissingNode()).isTrue();
      assertThat(response.words()).isEqualTo("HTTP status 500");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {WatchEventDecoder.LONGEST_EVENT + 1, -1})
  void aFrameThatIsTooLongIsRefusedAtOnce(int length) {
    WatchEventDecoder events =
        new WatchEventDecoder(Protobuf.MEDIA_TYPE, FieldFilter.IDENTITY, event -> {});

    assertThatThrownBy(() -> events.accept(Buffer.buffer().appendInt(length)))
        .hasMessageContaining("longer than");
  }

  private static ObjectNode podWith(String spec) {
    return json("{'apiVersion': 'v1', 'kind': 'Pod', 'spec': %s}", spec.replace('\'', '"'));
  }

  private static ObjectNode randomPod(Random random) {
    ObjectNode pod = podWith("{'containers': [{'name': 'main', 'args': ['a', '']}]}");
    int longest = random.nextInt(20) == 0 ? 5_000 : 10;
    pod.withObject("/spec").put("nodeName", Fuzz.text(random, longest, PIECES));
    return pod;
  }

  private static Buffer frameOf(JsonNode pod) {
    return frameOf("ADDED", ProtobufWriter.write(pod).orElseThrow());
  }

  private static Buffer frameOf(String type, byte[] object) {
    byte[] event =
        Meta.WatchEvent.newBuilder()
            .setType(type)
            .setObject(RawExtension.newBuilder().setRaw(ByteString.copyFrom(object)))
            .build()
            .toByteArray();
    return Buffer.buffer().appendInt(event.length).appendBytes(event);
  }

  private static V1.Pod parsedByTheLibrary(byte[] bytes) throws IOException {
    byte[] envelope = Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length);
    return V1.Pod.parseFrom(Unknown.parseFrom(envelope).getRaw());
  }
}
