package io.coxswain.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestsTest {
  private static final String HEAD = "apiVersion: v1\nkind: ConfigMap\n";
  private static final String CLEAN = HEAD + "data:\n  text: |\n    één\n    two\n";

  static Stream<byte[]> spellings() {
    return Stream.of(
        CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
        ("\uFEFF" + CLEAN).getBytes(UTF_8),
        CLEAN.getBytes(UTF_16),
        ("---\n# nothing\n---\n" + CLEAN + "---\n").getBytes(UTF_8),
        ("apiVersion: v1\nkind: List\nitems:\n-\n" + CLEAN.indent(2)).getBytes(UTF_8),
        (HEAD + "data: {<<: {text: \"één\\ntwo\\n\"}}").getBytes(UTF_8),
        "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"ConfigMap\",\n\t\"data\": {\"text\": \"één\\ntwo\\n\"}\n}"
            .getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void anOrdinaryFileReadsLikeACleanOne(byte[] content) throws IOException {
    assertThat(read(content)).isEqualTo(read(CLEAN.getBytes(UTF_8)));
  }

  @Test
  void scalarsMeanWhatTheyMeanToKubectl() throws IOException {
    String yaml = HEAD + "data: {mode: 0755, flag: yes, day: 2024-01-31, time: 12:30, quoted: '1'}";

    assertThat(read(yaml.getBytes(UTF_8)).get(0).body().get("data"))
        .isEqualTo(
            Map.of("mode", 493, "flag", true, "day", "2024-01-31", "time", "12:30", "quoted", "1"));
  }

  static Stream<Arguments> mistakes() {
    String laughs =
        IntStream.range(1, 40)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
            .collect(Collectors.joining("", HEAD + "a0: &a0 [ha]\n", ""));
    return Stream.of(
        arguments("", "job.yaml: holds no Kubernetes object"),
        arguments("just words", "document 1 is not a Kubernetes object"),
        arguments(HEAD + "---\nkind: Pod", "document 2 is not a Kubernetes object"),
        arguments("{apiVersion: v1, kind: List, items: [null]}", "item 1 of document 1 is not"),
        arguments(HEAD + "kind: Pod", "job.yaml:3:1: found duplicate key kind"),
        arguments(HEAD + "data: [", "job.yaml:3:"),
        arguments(HEAD + "data: {{ .Values.data }}", "a key is not text"),
        arguments(HEAD + "data: café", "not UTF-8"),
        arguments(HEAD + "data: !!java.io.File x", "tag"),
        arguments(HEAD + "data: &self [*self]", "aliases expand"),
        arguments(laughs, "aliases expand"),
        arguments("[".repeat(10_000), "Depth"),
        arguments("#".repeat(Manifests.MAX_BYTES + 1), "larger than 8 MiB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void aBadFileIsNamedWithItsFault(String content, String message) {
    assertThatThrownBy(() -> read(content.getBytes(ISO_8859_1)))
        .isInstanceOf(LocalModeException.class)
        .hasMessageStartingWith("job.yaml:")
        .hasMessageContaining(message);
  }

  @Test
  void aMissingFileIsNamed(@TempDir Path directory) {
    Path file = directory.resolve("absent.yaml");

    assertThatThrownBy(() -> Manifests.read(file)).hasMessage(file + ": no such file");
  }

  private static List<Manifest> read(byte[] content) throws IOException {
    return Manifests.read("job.yaml", new ByteArrayInputStream(content));
  }
}
