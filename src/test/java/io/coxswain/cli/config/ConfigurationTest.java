package io.coxswain.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cli.Coxswain;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the defaults, the precedence of the sources, and the messages for bad values. */
class ConfigurationTest {
  @TempDir Path folder;

  @Test
  void theShippedFileListsEveryKeyInOrderWithAComment() {
    assertThat(ConfigFile.bundled().keySet())
        .containsExactlyElementsOf(ConfigKeys.ALL.stream().map(ConfigKey::name).toList());
    assertThat(ConfigFile.bundled())
        .allSatisfy((key, entry) -> assertThat(entry.comment()).as(key).endsWith("."));
    assertThat(ConfigKeys.ALL.stream().map(ConfigKey::variable))
        .doesNotHaveDuplicates()
        .doesNotContain(Configuration.FILE_VARIABLE);
  }

  @Test
  void theShippedDefaultsAreThoseThatTheCodeAssumes() {
    JobDefaults defaults =
        Configuration.of(Path.of("conf/coxswain.yaml"), Map.of(), Map.of()).defaults();

    assertThat(defaults.retention()).isEqualTo(RetentionPolicy.KEEP_ALL);
    assertThat(defaults.paddleImages()).isEqualTo(TrainingJobFramework.Images.BUILT_IN);
    assertThat(defaults.namespaces()).isEmpty();
    assertThat(Setting.ALL)
        .allSatisfy(
            setting -> assertThat(defaults.settings().text(setting)).isEqualTo(setting.builtIn()));
  }

  @Test
  void aFlagOverridesAVariableWhichOverridesTheFile() throws IOException {
    Configuration config =
        Configuration.of(
            file("{namespace: file, log.level: warn, writes-in-flight: 1, http: {port: 1}}"),
            Map.of("COXSWAIN_WRITES_IN_FLIGHT", "2", "COXSWAIN_HTTP_PORT", "2"),
            Map.of(ConfigKeys.HTTP_PORT, "3"));

    assertThat(config.get(ConfigKeys.NAMESPACE)).isEqualTo("file");
    assertThat(config.get(ConfigKeys.LOG_LEVEL)).isEqualTo("warn");
    assertThat(config.get(ConfigKeys.WRITES_IN_FLIGHT)).isEqualTo(2);
    assertThat(config.get(ConfigKeys.HTTP_PORT)).contains(3);
    assertThat(config.get(ConfigKeys.HTTP_HOST)).isEqualTo("127.0.0.1");
  }

  @Test
  void coxswainsDomainVariableOverridesKubeflows() throws IOException {
    Path file = file("cluster-domain: file");
    Map<String, String> variables = new HashMap<>(Map.of("CUSTOM_CLUSTER_DOMAIN", "theirs"));
    assertThat(Configuration.of(file, variables, Map.of()).get(ConfigKeys.CLUSTER_DOMAIN))
        .isEqualTo("theirs");

    variables.put("COXSWAIN_CLUSTER_DOMAIN", "ours");
    assertThat(Configuration.of(file, variables, Map.of()).get(ConfigKeys.CLUSTER_DOMAIN))
        .isEqualTo("ours");
  }

  @Test
  void variablesThatKubernetesSetsForAServiceNamedCoxswainAreIgnored() {
    Map<String, String> variables =
        Map.of(
            "COXSWAIN_SERVICE_HOST", "10.0.0.1",
            "COXSWAIN_SERVICE_PORT_HTTP", "8080",
            "COXSWAIN_PORT", "tcp://10.0.0.1:8080",
            "COXSWAIN_PORT_8080_TCP_ADDR", "10.0.0.1",
            "COXSWAIN_HTTP_PORT", "tcp://10.0.0.2:80");

    assertThat(Configuration.of(null, variables, Map.of()).get(ConfigKeys.HTTP_PORT)).isEmpty();
  }

  @Test
  void aNamespaceInheritsWhatItDoesNotSetEvenFromAFlag() throws IOException {
    JobDefaults defaults =
        Configuration.of(
                file("namespaces: {research: {recovery: gang, stall-timeout: 1h}}"),
                Map.of(),
                Map.of(
                    ConfigKeys.DEFAULTS.get(Setting.START_TIMEOUT),
                    "10m",
                    ConfigKeys.DEFAULTS.get(Setting.STALL_TIMEOUT),
                    "5m"))
            .defaults();

    Settings research = defaults.settingsOf("research");
    assertThat(research.get(Setting.RECOVERY)).isEqualTo(Setting.Recovery.GANG);
    assertThat(research.get(Setting.STALL_TIMEOUT)).hasHours(1);
    assertThat(research.get(Setting.START_TIMEOUT)).hasMinutes(10);
    assertThat(defaults.settingsOf("other").get(Setting.RECOVERY)).isEqualTo(Setting.Recovery.AUTO);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http: {prot: 1}                     | "http.prot" is not a configuration key; did you mean http.port?
          colour: blue                        | "colour" is not a configuration key; coxswain run --help lists them
          http: 8080                          | "http" is not a configuration key; it holds http.host
          http: {port: 65536}                 | "65536" is not valid for http.port; write a whole number from 0 to 65535, or off
          kinds: [TFJob, MXJob]               | "TFJob,MXJob" is not valid for kinds; use TFJob
          gc: {max-ttl: 3600}                 | "3600" is not valid for gc.max-ttl; write a duration
          defaults: {recovery: all}           | "all" is not valid for defaults.recovery; use auto, replica or gang
          namespaces: {ml: {recovery: all}}   | "all" is not valid for namespaces.ml.recovery; use auto, replica or gang
          namespaces: {ml: {recovry: gang}}   | "recovry" is not a setting that a namespace can have; did you mean recovery?
          namespaces: {ml: {max-ttl: 1h}}     | "max-ttl" is not a setting that a namespace can have; use recovery, restart, restart-grace
          namespaces: {ML: {recovery: gang}}  | "ML" is not the name of a namespace
          """)
  void aMistakeInTheFileIsNamedWithItsLine(String mistake, String message) throws IOException {
    Path file = file("# ours\n" + mistake);

    assertThatThrownBy(() -> Configuration.of(file, Map.of(), Map.of()))
        .hasMessageStartingWith(file + ":2: " + message);
  }

  @Test
  void aMistakeInAVariableIsNamed() {
    assertThatThrownBy(() -> Configuration.of(null, Map.of("COXSWAIN_LOG_LEVL", "debug"), Map.of()))
        .hasMessageContainingAll(
            "\"COXSWAIN_LOG_LEVL\" is not", "did you mean COXSWAIN_LOG_LEVEL?");
    assertThatThrownBy(() -> Configuration.of(null, Map.of("COXSWAIN_LOG_LEVEL", "loud"), Map.of()))
        .hasMessageStartingWith("COXSWAIN_LOG_LEVEL: \"loud\" is not valid for log.level");
  }

  @Test
  void aMistakeInAFlagEndsTheCommandWithOneLine() {
    StringWriter errors = new StringWriter();

    int code =
        Coxswain.commandLine()
            .setErr(new PrintWriter(errors, true))
            .execute("run", "--kubeconfig=" + folder.resolve("none"), "--log-format=x\nml");

    assertThat(code).isEqualTo(2);
    assertThat(errors.toString().lines())
        .containsExactly(
            "coxswain: --log-format: \"x ml\" is not valid for log.format; use text or json");
  }

  @Test
  void anInitContainerFileHasTheSameSizeLimitAsOtherFiles() throws IOException {
    Path huge = file("- name: a\n" + "#\n".repeat(5 << 20));

    assertThatThrownBy(() -> InitContainerFile.read(huge.toString()))
        .hasMessageContaining("larger than 8 MiB");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("coxswain.yaml"), text);
  }
}
