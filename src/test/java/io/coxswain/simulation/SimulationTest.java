package io.coxswain.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Runs seeded histories. {@code -Dhistories=200000} runs more of them, {@code -DfirstSeed=N} runs
 * others, {@code -DinPlace} runs only those of them that restart in place, {@code
 * -Dkinds=MPIJob,TrainJob} gives them only those kinds, and {@code -Dseed=N} replays one and prints
 * each change of the simulated cluster.
 */
class SimulationTest {
  private static final Logger OPERATOR_LOG =
      (Logger) LoggerFactory.getLogger("io.coxswain.operator");
  private static final int HISTORIES = Integer.getInteger("histories", 2000);
  private static final boolean ONLY_IN_PLACE = Boolean.getBoolean("inPlace");
  private static final long FIRST_SEED = Long.getLong("firstSeed", 0);

  private static final String KIND_NAMES = System.getProperty("kinds", "");
  private static final List<Framework> KINDS =
      KIND_NAMES.isEmpty()
          ? FrameworkRegistry.ALL
          : Stream.of(KIND_NAMES.split(",", -1))
              .map(name -> FrameworkRegistry.named(name).orElseThrow())
              .toList();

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
    List<String> failures = failuresOnEveryCore();
    assertThat(failures.size())
        .as(() -> String.join("\n", failures.subList(0, Math.min(20, failures.size()))))
        .isZero();
  }

  /** The search starts at a seed that caught the sabotage once, which only saves time. */
  @ParameterizedTest(name = "{0} breaks {1}")
  @CsvSource({
    "STATUS_WITHOUT_VERSION, ONE_OUTCOME, 602",
    "NO_GANG, FINISHED_WORK, 12",
    "NO_FINISH_TIMEOUT, FINISHED_WORK, 15",
    "DISRUPTIONS_HIDDEN, EXACT_RETRIES, 6",
    "RETRIES_FORGOTTEN, EXACT_RETRIES, 9",
    "SUCCESSES_FORGOTTEN, NO_RERUN, 5",
    "STOPPING_TAKEN_FOR_GONE, NO_OVERLAP, 3",
    "NO_BARRIER, NO_OVERLAP, 7",
    "DELETE_WITHOUT_UID, NO_EARLY_DELETE, 194",
    "FAST_CLOCK, NO_EARLY_DELETE, 1",
    "DELETIONS_MISSED, CONVERGES, 4",
    "LOGS_HIDDEN, RIGHT_CAUSE, 156",
    "STEPS_IGNORED, CONVERGES, 281",
    "CONTAINER_EXITS_FORGOTTEN, EXACT_RETRIES, 0",
    "LOST_WORKERS_FORGOTTEN, EXACT_RETRIES, 512",
    "INITIALIZER_FORGOTTEN, NO_RERUN, 20",
    "RUNTIME_FOLLOWED, SAME_RUNTIME, 20",
    "OWNERS_HIDDEN, PREREQUISITES, 25",
    "KEY_QUOTED, PRIVATE_KEY, 16",
    "CONDITIONS_PUBLISHED, NO_EARLY_CONDITION, 14"
  })
  void anOperatorThatLacksASafeguardIsCaught(
      Sabotage sabotage, Invariant invariant, int firstSeed) {
    OptionalLong catchingSeed =
        LongStream.range(firstSeed, firstSeed + 2000L)
            .filter(
                seed ->
                    failureOf(seed, sabotage).orElse(null) instanceof Invariant.Violation violation
                        && violation.invariant == invariant)
            .findFirst();
    assertThat(catchingSeed).isPresent();
    if (catchingSeed.getAsLong() > firstSeed + 100) {
      System.out.printf("To save time, start %s at seed %d%n", sabotage, catchingSeed.getAsLong());
    }
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    assertThat(changesOf(7))
        .hasSizeGreaterThan(20)
        .isEqualTo(changesOf(7))
        .isNotEqualTo(changesOf(8));
  }

  /**
   * Uses one thread a core. A parallel stream would use all of JUnit's many threads, which take the
   * processor from the JIT compiler.
   */
  private static List<String> failuresOnEveryCore() {
    AtomicLong nextSeed = new AtomicLong(FIRST_SEED);
    Queue<String> failures = new ConcurrentLinkedQueue<>();
    Runnable worker =
        () -> {
          for (long seed = nextSeed.getAndIncrement();
              seed < FIRST_SEED + HISTORIES;
              seed = nextSeed.getAndIncrement()) {
            if (seed > 0 && seed % 10_000 == 0) {
              System.out.println("Reached seed " + seed);
            }
            if (ONLY_IN_PLACE && !Simulation.restartsInPlace(seed)) {
              continue;
            }
            Optional<Throwable> failure = failureOf(seed, Sabotage.NONE);
            if (failure.isPresent()) {
              String line =
                  (KIND_NAMES.isEmpty() ? "" : "-Dkinds=" + KIND_NAMES + " ")
                      + "-Dseed="
                      + seed
                      + ": "
                      + failure.get();
              System.err.println(line); // a long run shows its failures as it goes
              failures.add(line);
            }
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(worker, task -> new Thread(task).start()))
        .limit(Runtime.getRuntime().availableProcessors())
        .toList()
        .forEach(CompletableFuture::join);
    return List.copyOf(failures);
  }

  private static Optional<Throwable> failureOf(long seed, Sabotage sabotage) {
    return Optional.ofNullable(catchThrowable(() -> new Simulation(seed, KINDS, sabotage).run()));
  }

  private static List<SimulatedEtcd.Change> changesOf(long seed) {
    List<SimulatedEtcd.Change> changes = new ArrayList<>();
    Simulation simulation = new Simulation(seed, KINDS, Sabotage.NONE);
    simulation.store.watch(changes::add);
    simulation.run();
    return changes;
  }

  private static void replay(long seed) {
    Simulation simulation = new Simulation(seed, KINDS, Sabotage.NONE);
    simulation.store.watch(
        change -> System.out.println(simulation.time.instant() + " " + describe(change)));
    simulation.run();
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
                    + Json.read(
                            FrameworkRegistry.named(change.resource().replaceFirst("s$", ""))
                                .orElseThrow()
                                .statusFormat()
                                .read(status),
                            JobStatus.class)
                        .cause()
                    + " "
                    + status.withObject("/coxswain").deepCopy().without(List.of("snapshot", "job"))
            : String.join(
                " ",
                object.at("/metadata/annotations/coxswain.io~1incarnation").asString(""),
                object.at("/metadata/annotations/coxswain.io~1wrapper-command").asString(""),
                SimulatedEtcd.nodeOf(object),
                SimulatedEtcd.isDeleting(object) ? "deleting" : "",
                object.path("data").toString(),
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
