package io.coxswain.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.Defaults;
import io.coxswain.framework.Frameworks;
import io.coxswain.framework.JobReader;
import io.coxswain.job.ChildKind;
import io.coxswain.job.CleanPodPolicy;
import io.coxswain.job.Job;
import io.coxswain.job.Json;
import io.coxswain.job.Nodes;
import io.coxswain.job.Retention;
import io.coxswain.job.Setting;
import io.coxswain.job.State;
import io.coxswain.plan.Action;
import io.coxswain.plan.Observed;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What a release made public, and what users stored with it, must work in every later one. */
class CompatibilityTest {
  private static final Path STORED = Path.of("src", "test", "resources", "compatibility");

  @Test
  void thePublicNamesOnlyEverGrow() throws IOException {
    Path file = STORED.resolve("surface.txt");
    Set<String> current = Surface.current();

    assertThat(without(Files.readAllLines(file), current))
        .as("released names that are gone or changed")
        .isEmpty();
    if (System.getProperty("regenerate") != null) {
      Files.write(file, current);
    }
    assertThat(without(current, Files.readAllLines(file)))
        .as("new names. Record them: mvn -Dquick test -Dtest=CompatibilityTest -Dregenerate")
        .isEmpty();
  }

  static Stream<String> kinds() {
    return Frameworks.ALL.stream().map(framework -> framework.kind().singular());
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aStoredStatusIsReadWhole(String kind) throws IOException {
    JsonNode stored = storedJob(kind);

    assertThat(Json.parse(Json.write(read(stored).status()))).isEqualTo(stored.get("status"));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aJobThatWasStoredInMidRestartCarriesOn(String kind) throws IOException {
    Job job = read(storedJob(kind));
    Observed nothing = new Observed(List.of(), Nodes.UNKNOWN, Map.of(), Map.of(), null);

    Plan plan = Planner.plan(job, nothing, job.created().plusSeconds(600));

    assertThat(job.spec().problems()).isEmpty();
    assertThat(plan.status().state()).isEqualTo(State.RESTARTING);
    assertThat(plan.status().ledger().retries()).isEqualTo(1);
    assertThat(plan.status().ledger().history())
        .singleElement()
        .matches(restart -> restart.cause().contains("exit code 137"));
    assertThat(plan.actions())
        .filteredOn(action -> action.kind() == ChildKind.POD)
        .map(action -> ((Action.Create) action).manifest().get().at("/metadata/annotations"))
        .map(annotations -> Json.text(annotations, "coxswain.io/incarnation"))
        .containsOnly("1.0");
  }

  @Test
  void aStoredConfigurationKeepsItsMeaning() {
    Configuration config = Configuration.of(STORED.resolve("coxswain.yaml"), Map.of(), Map.of());
    Defaults defaults = config.operator().defaults();

    assertThat(config.get(Keys.HTTP_PORT)).contains(9090);
    assertThat(config.operator().frameworks())
        .map(framework -> framework.kind().name())
        .containsExactly("TFJob", "TrainingJob");
    assertThat(defaults.settings().get(Setting.STALL_TIMEOUT)).isEqualTo(Duration.ofMinutes(90));
    assertThat(defaults.settingsOf("research").get(Setting.RECOVERY))
        .isEqualTo(Setting.Recovery.GANG);
    assertThat(defaults.retention())
        .isEqualTo(
            new Retention(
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
    Defaults defaults = Configuration.of(null, Map.of(), Map.of()).operator().defaults();
    return JobReader.read(
        Frameworks.named(Json.text(stored, "kind")).orElseThrow(), stored, defaults);
  }

  private static List<String> without(Collection<String> lines, Collection<String> others) {
    return lines.stream().filter(line -> !others.contains(line)).toList();
  }
}
