package io.coxswain.framework;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.status.JobState;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tests jobs that an API server accepts although they exceed a size limit or have a corrupt status.
 */
class MalformedJobsTest {
  static Stream<Arguments> limits() {
    return Stream.of(
        limit(
            SpecSizeLimits.MAX_KEY_LENGTH,
            "nodeSelector: the key \"kkk",
            size -> one().pod("Worker", "nodeSelector", "{'" + "k".repeat(size) + "': 'v'}")),
        limit(
            SpecSizeLimits.MAX_ROLE_NAME_LENGTH,
            "spec.tfReplicaSpecs: the role name \"rrr",
            size -> one().role("r".repeat(size), 0, "Never")),
        limit(
            SpecSizeLimits.MAX_DEPTH - 1,
            "nested deeper than 100 levels",
            size -> one().spec("other", "[".repeat(size) + "]".repeat(size))),
        limit(
            SpecSizeLimits.MAX_VALUES - 12,
            "more than 100,000 values",
            size -> one().spec("other", listOf(size, index -> "0"))),
        limit(
            SpecSizeLimits.MAX_ROLES,
            "it has 101 roles",
            size -> {
              SampleJob job = one();
              IntStream.range(1, size).forEach(index -> job.role("r" + index, 1, "Never"));
              return job;
            }),
        limit(
            SpecSizeLimits.MAX_CONTAINERS,
            "it has 101 containers",
            size ->
                one().pod("Worker", "initContainers", listOf(size, MalformedJobsTest::container))));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("limits")
  void aJobAtALimitIsValidAndOnePastItIsRefused(
      int max, String message, IntFunction<SampleJob> job) {
    assertThat(job.apply(max).read().spec().problems()).isEmpty();
    assertThat(job.apply(max + 1).read().spec().problems())
        .singleElement()
        .asString()
        .contains(message)
        .hasSizeLessThan(400);
  }

  @Test
  void aPodThatItsVariablesWouldMakeTooLargeIsRefused() {
    SampleJob job = SampleJob.job("XGBoostJob").roles("Master=1 Worker=8000");
    assertThat(job.read().spec().problems()).isEmpty();

    job.pod(
        "Worker",
        "containers",
        listOf(50, index -> index == 0 ? "{'name': 'xgboost', 'image': 'i'}" : container(index)));

    assertThat(job.read().spec().problems()).singleElement().asString().contains("3 MiB");
  }

  @Test
  void aJobPastALimitKeepsItsRunPolicy() {
    Job job =
        one()
            .role("r".repeat(10_000), 9_999, "Never")
            .runPolicy("managedBy", "'kueue.x-k8s.io/multikueue'")
            .runPolicy("ttlSecondsAfterFinished", 60)
            .read();

    assertThat(job.isValid()).isFalse();
    assertThat(job.isUnmanaged()).isTrue();
    assertThat(job.runPolicy().ttl()).isEqualTo(Duration.ofMinutes(1));
  }

  @Test
  void aRunningJobThatIsEditedPastALimitKeepsItsPodsAndCarriesOnOnceThatIsUndone() {
    JobScenario scenario = SampleJob.workers(2, "ExitCode").start();
    int actions = scenario.actions().size();

    scenario.edit(job -> job.pod("Worker", "nodeSelector", "{'" + "k".repeat(49_999) + "': 'v'}"));
    scenario.exit("worker-1", 137).after("1h");
    assertThat(scenario.actions()).hasSize(actions);
    assertThat(scenario.cause()).contains("49999 characters", "left alone");

    scenario.edit(job -> job.pod("Worker", "nodeSelector", "{}")).runAll();
    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
    assertThat(scenario.recovery().retries()).isOne();
    assertThat(scenario.created("worker-0")).isEqualTo(2);
  }

  @Test
  void thousandsOfMistakesMakeFewMessages() {
    SampleJob job = one();
    IntStream.range(0, 5_000).forEach(index -> job.setting("unknown-" + index, ""));

    assertThat(job.read().spec().warnings()).hasSize(JobReadContext.MAX_MESSAGES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          attempt/ran    | {'worker': '0..1'}                     | attempt.ran
          attempt/ran    | {'worker': '0-10000'}                  | attempt.ran
          attempt/number | 3000000000                             | attempt.number
          attempt/number | -1                                     | attempt.number
          attempt/delay  | {'streak': 1}                          | attempt.delay
          history        | [{'pod': 'p'}]                         | history[*]
          missingNodes   | {'n': '2026-01-01T00:00:00,5+24:00'}   | missingNodes[*]
          """)
  void aFieldOfTheStatusThatCannotBeReadIsResetAlone(String pointer, String json, String named) {
    Job job = stored().set("/status/coxswain/" + pointer, json).read();

    assertThat(job.status()).isEqualTo(stored().read().status());
    assertThat(job.isValid()).isTrue();
    assertThat(job.spec().warnings())
        .map(SpecWarning::message)
        .singleElement()
        .asString()
        .startsWith("status.coxswain." + named + " could not be read");
  }

  @Test
  void aStatusThatNamesMillionsOfReplicasIsNotExpanded() {
    String roles =
        IntStream.range(0, 5_000)
            .mapToObj(index -> "'r" + index + "': '0-9999'")
            .collect(joining(",", "{", "}"));

    Job job = stored().set("/status/coxswain/attempt/launched", roles).read();

    assertThat(job.status().recovery().attempt().launched().isEmpty()).isTrue();
    assertThat(job.status().recovery().attempt().succeeded().contains(new Replica("worker", 1)))
        .isTrue();
  }

  @Test
  void aBadTimeDoesNotUndoAnOutcome() {
    String ended = "[{'type': 'Failed', 'status': 'True', 'lastUpdateTime': 'yesterday'}]";

    assertThat(one().set("/status/conditions", ended).read().status().state())
        .isEqualTo(JobState.FAILED);
  }

  private static Arguments limit(int max, String message, IntFunction<SampleJob> job) {
    return Arguments.of(max, message, job);
  }

  private static SampleJob one() {
    return SampleJob.workers(1, "Never");
  }

  private static SampleJob stored() {
    return SampleJob.workers(2, "Never")
        .set("/status/coxswain", "{'retries': 2, 'attempt': {'succeeded': {'worker': '1'}}}");
  }

  private static String container(int index) {
    return "{'name': 'c" + index + "', 'image': 'i'}";
  }

  private static String listOf(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(joining(",", "[", "]"));
  }
}
