package io.coxswain.framework;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorWarningsTest {
  @ParameterizedTest
  @CsvSource({
    "Worker=2 Evaluator=1, runPolicy/cleanPodPolicy, Running, 1",
    "Worker=2 Evaluator=1, cleanPodPolicy, All, 1",
    "Worker=2 Evaluator=1, runPolicy/cleanPodPolicy, None, 0",
    "Worker=2 Evaluator=1, runPolicy/cleanPodPolicy, '', 0",
    "Worker=2 Evaluator=0, runPolicy/cleanPodPolicy, All, 0",
    "Worker=2 PS=1, runPolicy/cleanPodPolicy, All, 0"
  })
  void onlyAPolicyThatDeletesARunningEvaluatorIsReported(
      String roles, String field, String policy, int count) {
    SampleJob job = SampleJob.tfJob().roles(roles).spec(field, "'" + policy + "'");

    assertThat(job.read().spec().warnings())
        .hasSize(count)
        .allMatch(warning -> warning.message().matches(".*Evaluator.*; remove cleanPodPolicy"));
  }
}
