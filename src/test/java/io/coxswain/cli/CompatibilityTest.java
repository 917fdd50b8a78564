package io.coxswain.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.config.ConfigKey;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.Configuration;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.JobReader;
import io.coxswain.model.ChildKind;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.ObservedLogs;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.observed.ReferenceLookup;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Checks that the names in a release's docs, and the objects that users stored with it, still work.
 */
class CompatibilityTest {
  private static final Path STORED = Path.of("src", "test", "resources", "compatibility");
  private static final Set<String> FOR_CONTRIBUTORS =
      Set.of("architecture.md", "contributing.md", "testing.md");

  @Test
  void removingADocumentedNameNeedsAnUpgradeStep() throws IOException {
    Path file = STORED.resolve("surface.txt");
    Set<String> current = PublicNames.current();
    String docs = userDocs();
    String steps = upgradeSteps();
    List<String> documented =
        current.stream().filter(line -> isStored(line) || mentions(docs, line)).toList();

    assertThat(without(Files.readAllLines(file), current))
        .as("fields of stored jobs that are gone or changed, and other names with no upgrade step")
        .allMatch(line -> !isStored(line) && mentions(steps, line));
    if (System.getProperty("regenerate") != null) {
      Set<String> recorded = Set.copyOf(Files.readAllLines(file));
      Set<String> added = Set.copyOf(documented);
      Files.write(
          file,
          current.stream()
              .filter(line -> recorded.contains(line) || added.contains(line))
              .toList());
    }
    assertThat(without(documented, Files.readAllLines(file)))
        .as("new names. Record them: mvn -Dquick test -Dtest=CompatibilityTest -Dregenerate")
        .isEmpty();
  }

  private static boolean isStored(String line) {
    return line.startsWith("crd ");
  }

  /** Returns whether a text mentions the name in one line of {@code surface.txt}. */
  private static boolean mentions(String text, String line) {
    String[] words = line.split(" ", -1);
    String name =
        switch (words[0]) {
          case "flag" -> words[2];
          case "key", "json" -> words[1].substring(words[1].lastIndexOf('.') + 1).replace("[]", "");
          case "annotation" -> words[1].substring(Setting.PREFIX.length());
          case "bus" -> words[words.length - 1];
          default -> words[1];
        };
    // The docs do not list every flag. They give a rule that derives a flag from each key.
    return text.contains(name) || (words[0].equals("flag") && flagsOfKeysIn(text).contains(name));
  }

  private static List<String> flagsOfKeysIn(String text) {
    return ConfigKeys.ALL.stream()
        .map(ConfigKey::name)
        .filter(key -> text.contains(key.substring(key.lastIndexOf('.') + 1) + ":"))
        .map(key -> "--" + key.replace('.', '-'))
        .toList();
  }

  private static String userDocs() throws IOException {
    List<Path> files =
        new ArrayList<>(
            List.of(
                Path.of("README.md"),
                Path.of("conf/coxswain.yaml"),
                Path.of("src/main/resources/io/coxswain/http/openapi.yaml")));
    try (Stream<Path> pages = Files.list(Path.of("docs"))) {
      pages
          .filter(
              page ->
                  page.toString().endsWith(".md")
                      && !FOR_CONTRIBUTORS.contains(page.getFileName().toString()))
          .forEach(files::add);
    }
    StringBuilder text = new StringBuilder();
    for (Path file : files) {
      text.append(Files.readString(file));
    }
    return text.toString();
  }

  /**
   * Returns the names in the next release's upgrade steps, which come first in the changelog. Only
   * text in backticks counts as a name.
   */
  private static String upgradeSteps() throws IOException {
    String steps = Files.readString(Path.of("CHANGELOG.md")).split("(?m)^### ", -1)[1];
    return Pattern.compile("`[^`\\n]+`")
        .matcher(steps)
        .results()
        .map(MatchResult::group)
        .collect(joining());
  }

  static Stream<String> kinds() {
    return FrameworkRegistry.ALL.stream().map(framework -> framework.kind().singular());
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aStoredStatusIsReadWhole(String kind) throws IOException {
    JsonNode stored = storedJob(kind);

    Job job = read(stored);
    JsonNode written = FrameworkRegistry.of(job.id().kind()).statusFormat().write(job.status());

    assertThat(Json.parse(Json.write(written))).isEqualTo(stored.get("status"));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aJobThatWasStoredDuringARestartContinuesIt(String kind) throws IOException {
    Job job = read(storedJob(kind));
    ObservedState nothing =
        new ObservedState(
            List.of(), NodeHealth.UNKNOWN, Map.of(), ObservedLogs.NONE, null, ReferenceLookup.NONE);

    Plan plan = Planner.plan(job, nothing, job.created().plusSeconds(600));

    assertThat(job.spec().problems()).isEmpty();
    assertThat(plan.status().state()).isEqualTo(JobState.RESTARTING);
    assertThat(plan.status().recovery().retries()).isEqualTo(1);
    assertThat(plan.status().recovery().history())
        .singleElement()
        .matches(restart -> restart.cause().contains("exit code 137"));
    assertThat(plan.actions())
        .filteredOn(action -> action.kind() == ChildKind.POD)
        .map(action -> ((ChildAction.Create) action).manifest().get().at("/metadata/annotations"))
        .map(annotations -> Json.text(annotations, "coxswain.io/incarnation"))
        .containsOnly("1.0");
  }

  @Test
  void aStoredConfigurationKeepsItsMeaning() {
    Configuration config = Configuration.of(STORED.resolve("coxswain.yaml"), Map.of(), Map.of());
    JobDefaults defaults = config.operator().defaults();

    assertThat(config.get(ConfigKeys.HTTP_PORT)).contains(9090);
    assertThat(config.operator().frameworks())
        .map(framework -> framework.kind().name())
        .containsExactly("TFJob", "TrainingJob");
    assertThat(defaults.settings().get(Setting.STALL_TIMEOUT)).isEqualTo(Duration.ofMinutes(90));
    assertThat(defaults.settingsOf("research").get(Setting.RECOVERY))
        .isEqualTo(Setting.Recovery.GANG);
    assertThat(defaults.retention())
        .isEqualTo(
            new RetentionPolicy(
                CleanPodPolicy.RUNNING,
                Duration.ofDays(1),
                Duration.ofDays(7),
                Duration.ofDays(30),
                500));
  }

  private static JsonNode storedJob(String kind) throws IOException {
    return Json.parse(Files.readString(STORED.resolve("jobs").resolve(kind + ".json")));
  }

  private static Job read(JsonNode stored) {
    JobDefaults defaults = Configuration.of(null, Map.of(), Map.of()).operator().defaults();
    return JobReader.read(
        FrameworkRegistry.named(Json.text(stored, "kind")).orElseThrow(), stored, defaults);
  }

  private static List<String> without(Collection<String> lines, Collection<String> others) {
    return lines.stream().filter(line -> !others.contains(line)).toList();
  }
}
