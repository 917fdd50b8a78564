package io.coxswain.cli.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how a configuration file is read, and how mistakes in it are reported. */
class ConfigFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http:\n  port: off\nkinds: TFJob,JAXJob\nnamespaces: {no: {recovery: gang}}",
        "\uFEFFhttp.port: 'off'\r\nkinds: [TFJob, JAXJob]\r\nnamespaces.no.recovery: gang\r\n",
"""
%YAML 1.2
---
http.port: off
log:
---
kinds: TFJob,JAXJob
namespaces: {no: {<<: {recovery: gang}}}
""",
"""
{
\t"http": {"port": "off"}, "kinds": ["TFJob", "JAXJob"],
\t"namespaces.no.recovery": "gang"
}
"""
      })
  void anOrdinaryFileReadsLikeACleanOne(String content) throws IOException {
    assertThat(ConfigFile.read(write(content)).entrySet())
        .map(entry -> entry.getKey() + "=" + entry.getValue().text())
        .containsExactly("http.port=off", "kinds=TFJob,JAXJob", "namespaces.no.recovery=gang");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          log: {level: info}~log: {format: json} | 2: "log" is given twice
          log.level: info~log: {level: warn}     | 2: "log.level" is given twice
          log:~  Level: info                     | 2: "log.Level" is not a configuration key; did you mean log.level?
          writes-in-flight: 1,000                | 1: "1,000" is not valid for writes-in-flight
          kinds: [[TFJob]]                       | 1: this is nested too deeply
          log: &a {<<: *a}                       | 1: the alias "*a"
          - namespace                            | 1: write keys and their values
          """)
  void aMistakeIsNamedWithItsLine(String content, String message) throws IOException {
    Path file = write(content.replace('~', '\n'));

    assertThat(new CommandRun("check", "--config=" + file, "unread.yaml").exitsWith(2).err())
        .startsWith("coxswain: " + file + ":" + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http:~__port: 80                | 2 | 00A0
          http:~ _port: 80                | 2 | 3000
          http:~  port:_80                | 2 | 00A0
          http:~  port: 80_               | 2 | 202F
          http:~  port: 80_# a comment    | 2 | 00A0
          http:~  port_: 80               | 2 | 200B
          http:~  port: 80~_~kinds: TFJob | 3 | 00A0
          kinds: [TFJob,_JAXJob]          | 1 | 00A0
          """)
  void aSpaceThatOnlyLooksOrdinaryIsNamedWithItsLine(String content, int line, String code)
      throws IOException {
    Path file = write(content.replace('~', '\n').replace('_', (char) Integer.parseInt(code, 16)));

    assertThat(new CommandRun("check", "--config=" + file, "unread.yaml").exitsWith(2).err())
        .startsWith("coxswain: " + file + ":" + line + ": ")
        .contains("U+" + code, "ordinary");
  }

  @Test
  void anUnusualSpaceIsAllowedInACommentOrInsideAValue() throws IOException {
    Path file = write("# note\u00a0: a\na: x\u3000y # \u00a0\nb: 'x\u00a0 y'\n");

    assertThat(ConfigFile.read(file).values())
        .map(ConfigFile.Entry::text)
        .containsExactly("x\u3000y", "x\u00a0 y");
  }

  @Test
  void eachBundledKeyHasTheCommentAboveIt() {
    assertThat(ConfigFile.bundled().get("http.host").comment()).contains("address");
    assertThat(ConfigFile.bundled().values()).allMatch(entry -> entry.comment().endsWith("."));
  }

  private Path write(String content) throws IOException {
    return Files.writeString(directory.resolve("coxswain.yaml"), content);
  }
}
