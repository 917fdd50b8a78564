package io.coxswain.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Runs seeded histories. {@code -Dhistories=200000} runs more of them, and {@code -Dseed=N} replays
 * one and prints each change of the simulated cluster.
 */
class SimulationTest {
  private static final Logger OPERATOR_LOG =
      (Logger) LoggerFactory.getLogger("io.coxswain.operator");
  private static final int HISTORIES = Integer.getInteger("histories", 2000);

  @BeforeAll
  static void muteTheWarningsThatFaultsCause() {
    OPERATOR_LOG.setLevel(Level.ERROR);
  }

  @AfterAll
  static void unmute() {
    OPERATOR_LOG.setLevel(null);
  }

  @Test
  void everyHistoryKeepsEveryInvariant() {
    Long seed = Long.getLong("seed");
    if (seed != null) {
      replay(seed);
      return;
    }
    List<String> failures =
        LongStream.range(0, HISTORIES)
            .parallel()
            .mapToObj(
                each ->
                    failureOf(each, Sabotage.NONE)
                        .map(failure -> "-Dseed=" + each + ": " + failure))
            .flatMap(Optional::stream)
            .peek(System.err::println) // a long run shows its failures as it goes
            .toList();
    assertThat(failures.size())
        .as(() -> String.join("\n", failures.subList(0, Math.min(20, failures.size()))))
        .isZero();
  }

  @ParameterizedTest(name = "{0} breaks {1}")
  @CsvSource({
    "STATUS_WITHOUT_VERSION, ONE_OUTCOME",
    "NO_GANG, FINISHED_WORK",
    "NO_FINISH_TIMEOUT, FINISHED_WORK",
    "DISRUPTIONS_HIDDEN, EXACT_RETRIES",
    "RETRIES_FORGOTTEN, EXACT_RETRIES",
    "SUCCESSES_FORGOTTEN, NO_RERUN",
    "STOPPING_TAKEN_FOR_GONE, NO_OVERLAP",
    "DELETE_WITHOUT_UID, NO_EARLY_DELETE",
    "FAST_CLOCK, NO_EARLY_DELETE",
    "DELETIONS_MISSED, CONVERGES"
  })
  void anOperatorThatLacksASafeguardIsCaught(Sabotage sabotage, Invariant invariant) {
    boolean caught =
        LongStream.range(0, 2000)
            .anyMatch(
                seed ->
                    failureOf(seed, sabotage)
                        .filter(
                            failure ->
                                failure instanceof Invariant.Violation violation
                                    && violation.invariant == invariant)
                        .isPresent());
    assertThat(caught).isTrue();
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    assertThat(changesOf(7))
        .hasSizeGreaterThan(20)
        .isEqualTo(changesOf(7))
        .isNotEqualTo(changesOf(8));
  }

  private static Optional<Throwable> failureOf(long seed, Sabotage sabotage) {
    return Optional.ofNullable(catchThrowable(() -> new History(seed, sabotage).run()));
  }

  private static List<SimulatedEtcd.Change> changesOf(long seed) {
    List<SimulatedEtcd.Change> changes = new ArrayList<>();
    History history = new History(seed, Sabotage.NONE);
    history.store.watch(changes::add);
    history.run();
    return changes;
  }

  private static void replay(long seed) {
    History history = new History(seed, Sabotage.NONE);
    history.store.watch(
        change -> System.out.println(history.time.instant() + " " + describe(change)));
    history.run();
  }

  private static String describe(SimulatedEtcd.Change change) {
    JsonNode object = change.object();
    JsonNode status = object.path("status");
    String details =
        change.resource().endsWith("jobs")
            ? status.isMissingNode()
                ? object.at("/metadata/annotations") + " " + object.path("spec")
                : "generation "
                    + object.at("/metadata/generation")
                    + " "
                    + Json.read(status, JobStatus.class).cause()
                    + " "
                    + status.path("coxswain")
            : String.join(
                " ",
                object.at("/metadata/annotations/coxswain.io~1incarnation").asString(""),
                SimulatedEtcd.nodeOf(object),
                SimulatedEtcd.isDeleting(object) ? "deleting" : "",
                status.toString());
    return String.join(
        " ",
        change.type().name(),
        change.resource(),
        ApiPaths.nameOf(object),
        ApiPaths.uidOf(object),
        details);
  }
}
