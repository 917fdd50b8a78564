package io.coxswain.cli.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.coxswain.text.Json;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how manifest files are decoded and parsed, and how bad ones are reported. */
class ManifestReaderTest {
  private static final String HEAD = "apiVersion: v1\nkind: ConfigMap\n";
  private static final String CLEAN = HEAD + "data:\n  text: |\n    één/😀\n    two\n";
  private static final String TEXT = "\"één/😀\\ntwo\\n\"";

  static Stream<byte[]> spellings() {
    return Stream.concat(
        Stream.of(CLEAN.getBytes(UTF_16), ("\uFEFF" + CLEAN).getBytes(UTF_16LE)),
        Stream.of(
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF" + CLEAN,
                Json.object()
                    .put("apiVersion", "v1")
                    .put("kind", "ConfigMap")
                    .set("data", Json.parse("{\"text\": " + TEXT + "}"))
                    .toPrettyString()
                    .replace("  ", "\t")
                    .replace("\n", "\r\n"),
                "\t{\n"
                    + "\t\t\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\",\n"
                    + "\t\t\"data\": {\"text\": "
                    + TEXT
                    + "}\n\t}\t\n\t\n",
                "# joined\n---\n\uFEFF" + CLEAN,
                "---\n# nothing\n--- # nor here\n" + CLEAN + "...\n---\n",
                "apiVersion: v1\nkind: List\nitems:\n-\n" + CLEAN.indent(2),
                HEAD + "data: {<<: [{text: " + TEXT + "}, {text: later}]}",
                HEAD + "data: {<<: {text: lent}, text: " + TEXT + "}",
                "{\"apiVersion\": v1, kind: !!str ConfigMap, data: {text: " + TEXT + "}}",
                """
                {
                \t"apiVersion": "v1", "kind": "ConfigMap",
                \t"data": {"text": "\\u00e9\\u00e9n\\/\\ud83d\\ude00\\ntwo\\n"}
                }\
                """)
            .map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void anOrdinaryFileReadsLikeACleanOne(byte[] content) {
    assertThat(read(content))
        .extracting(Manifest::body)
        .containsExactly(
            Json.object()
                .put("apiVersion", "v1")
                .put("kind", "ConfigMap")
                .set("data", Json.object().put("text", "één/😀\ntwo\n")));
  }

  @Test
  void jsonObjectsMayFollowEachOther() {
    String object = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\"}\n";

    assertThat(read(object.repeat(3).getBytes(UTF_8)))
        .extracting(Manifest::line)
        .containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @CsvSource({
    "kind, 2",
    "spec.Worker.replicas, 7",
    "spec.Worker.list[1].name, 10",
    "spec.Worker.list[1].absent, 10",
    "spec.Worker[a.io/b], 11",
    "spec.workers, 12",
    "spec.PS.replicas, 7",
    "spec.PS.own, 15",
    "nowhere, 1"
  })
  void aFieldHasTheLineOnWhichItWasWritten(String field, int line) {
    String yaml =
        """
        spec:

          # A comment
          worker: &worker
            replicas: 1
            list:
              - name: a
              - name: a
            a.io/b: c
          workers: 2
          PS:
            <<: *worker
            own: 1
        """;

    assertThat(read((HEAD + yaml).getBytes(UTF_8)).get(0).lineOf(field)).isEqualTo(line);
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("", " holds no Kubernetes object"),
        arguments("just words", "1: this is not a Kubernetes object"),
        arguments(
            HEAD + "---\nkind: Pod", "4: this is not a Kubernetes object: it needs apiVersion"),
        arguments("apiversion: v1", "1: .* needs apiVersion, .* has \"apiversion\""),
        arguments("apiVersion: v1\nkind: List\nitems: [null]", "3: this is not a Kubernetes"),
        arguments(HEAD + "kind: Pod", "3: \"kind\" is given twice, here and on line 2.*---"),
        arguments("{\"a\": 1,\n\"a\": 2}", "2: \"a\" is given twice"),
        arguments("{\"a\": 1\n\"b\": 2}", "2: this is not valid YAML or JSON"),
        arguments("{\"a\": [{}\n{}]}", "2: .*expected ',' or ']', but got \\{"),
        arguments("// note\n{\n\"a\": 1}", "3: .*starts a comment"),
        arguments("{\"a\": 1, // note\n\"b\": 2}", "2: .*starts a comment"),
        arguments("{a: 1}\n{b: 2}", "2: this is not valid YAML"),
        arguments(HEAD + "run: ! grep x", "3: the tag \"!\""),
        arguments(HEAD + "data: !a%20 []", " this is not valid YAML"),
        arguments(HEAD + "#\n".repeat(10_000) + "data: café", "10003: this is not UTF-8"),
        arguments(HEAD + "data: [", "3: this is not valid YAML"),
        arguments(HEAD + "data:\n\ta: b", "4: .*use spaces"),
        arguments(HEAD + "data: {{ .Values.data }}", "3: .*fill in a template"),
        arguments("```yaml\n" + HEAD + "```", "1: this is a Markdown code fence"),
        arguments(HEAD + "data: café", "3: this is not UTF-8"),
        arguments(HEAD.replace("", "\0"), "1: this is not UTF-8"),
        arguments(HEAD + "data: \33[0m", "3: .*U\\+001B"),
        arguments(HEAD + "data: \"\\UFFFFFFFF\"", ".*not valid YAML"),
        arguments(HEAD + "data: !!java.io.File x", "3: the tag"),
        arguments(HEAD + "data: .inf", "3: .*quote it"),
        arguments(HEAD + "data: &self [*self]", "3: the alias \"\\*self\""),
        arguments(HEAD + "a: &a 1\n---\nb: *a", "5: the alias .* in this document"),
        arguments(HEAD + "data: {a: 1, <<: {a: 2}}", "3: .*tools disagree"),
        arguments(HEAD + "data: {<<: 1}", "3: << takes a mapping"),
        arguments("--- {apiVersion: v1, kind: Pod}", "1: kubectl wants --- on a line of its own"),
        arguments("%YAML 1.2\n---\n" + HEAD, "1: .*no YAML directive"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void aBadFileIsReportedWithItsLineAndTheCause(String content, String message) {
    assertThatThrownBy(() -> read(content.getBytes(ISO_8859_1)))
        .isInstanceOf(BadFileException.class)
        .hasMessageMatching("job.yaml:" + message + ".*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"data:\u00a0a\nmore: b", "\u3000\u3000data\nmore: b"})
  void aSpaceThatOnlyLooksLikeOneIsNamed(String rest) {
    assertThatThrownBy(() -> read((HEAD + rest).getBytes(UTF_8)))
        .hasMessageStartingWith("job.yaml:3: this line has a no-break or wide space");
  }

  @ParameterizedTest
  @ValueSource(ints = {0x85, 0x2028, 0x2029})
  void aCharacterThatEndsALineInYamlButNotInJsonIsNamed(int character) {
    String yaml = HEAD + "# note" + Character.toString(character) + "data: {}";

    assertThatThrownBy(() -> read(yaml.getBytes(UTF_8)))
        .hasMessageStartingWith("job.yaml:3: tools disagree on whether U+%04X", character);
  }

  @Test
  void minifiedJsonMayBeOneLineOfSeveralMebibytes() {
    String text = "x".repeat(3 << 20);
    String json = "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"text\":\"" + text + "\"}";

    assertThat(Json.text(read(json.getBytes(UTF_8)).get(0).body(), "text")).hasSameSizeAs(text);
  }

  @Test
  void aMissingFileOrADirectoryIsNamed(@TempDir Path directory) {
    Path file = directory.resolve("absent.yaml");

    assertThatThrownBy(() -> ManifestReader.read(file))
        .hasMessage(file + ": there is no such file");
    assertThatThrownBy(() -> ManifestReader.read(directory)).hasMessageContaining("is a directory");
  }

  private static List<Manifest> read(byte[] content) {
    return ManifestReader.read(TextFile.read("job.yaml", new ByteArrayInputStream(content)));
  }
}
