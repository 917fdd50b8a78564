package io.coxswain.framework;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.Job;
import io.coxswain.model.SpecProblem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TFJob      | PS=1                | give Chief, Master or Worker at least one replica
          TFJob      | Worker=0            | no role can decide
          TFJob      | Wroker=2            | "Wroker" x 2
          TFJob      | chief=1 master=1    | both Chief and Master
          TFJob      | Worker=1 worker=1   | Worker is given twice
          TFJob      | Worker=1 a_b=1      | "a_b" is not a role
          TFJob      | PS=5000 Worker=5001 | Worker.replicas: 5001 takes the job past 10,000 replicas
          TFJob      | Worker=6000         | "TF_CONFIG" of Worker would take
          PyTorchJob | Master=2            | Master.replicas: 2 is too many; use 1
          PyTorchJob | Master=1 Workers=1  | did you mean Worker?
          XGBoostJob | Worker=1            | give Master at least one replica
          JAXJob     | Master=1 Worker=1   | "Master" is not a role; use Worker
          """)
  void rolesThatCouldNeverRunAreRefused(String kind, String roles, String complaint) {
    assertThat(problems(job(kind).roles(roles))).contains(complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /metadata/name                                            | '1st'                                | metadata.name: "1st" is not a DNS-1035 label
          /metadata/name                                            | 'a.b'                                | metadata.name: "a.b" is not a DNS-1035 label
          /spec/pytorchReplicaSpecs                                 | null                                 | no role can decide
          /spec/pytorchReplicaSpecs/Worker/replicas                 | 4000000000                           | Worker.replicas: the value has the wrong type or is out of range
          /spec/pytorchReplicaSpecs/Worker/restartPolicy            | 'Replace'                            | "Replace" is not known; use Always, OnFailure, Never or ExitCode
          /spec/pytorchReplicaSpecs/Worker/template                 | null                                 | no container is named "pytorch"
          /spec/pytorchReplicaSpecs/Worker/template/spec/containers | [{'name': 'pytorch'}]                | containers[0].image: the container has no image
          /spec/runPolicy/cleanPodPolicy                            | 'Some'                               | spec.runPolicy.cleanPodPolicy: "Some" is not known
          /spec/runPolicy/backoffLimit                              | -1                                   | spec.runPolicy.backoffLimit: -1 is too small
          /spec/ttlSecondsAfterFinished                             | -1                                   | spec.ttlSecondsAfterFinished: -1 is too small
          /spec/elasticPolicy                                       | {'minReplicas': 3, 'maxReplicas': 2} | 3 to 2 is not a range
          /spec/elasticPolicy                                       | {'nProcPerNode': 2}                  | keep only spec.nprocPerNode
          """)
  void aBadFieldIsRefusedByName(String field, String value, String complaint) {
    assertThat(
            problems(
                job("PyTorchJob").roles("Worker=1").spec("nprocPerNode", "'2'").set(field, value)))
        .contains(complaint);
  }

  @Test
  void theLongestChildNameMustFit() {
    String name = "'" + "a".repeat(54) + "'";

    assertThat(problems(workers(10, "Never").set("/metadata/name", name))).isEmpty();
    assertThat(problems(workers(11, "Never").set("/metadata/name", name)))
        .contains("63", "shorten the job's name by 1 character");
  }

  @Test
  void nullsAndEmptyListsMeanNotSet() {
    Job job =
        job("XGBoostJob")
            .roles("master=1")
            .role("master", "replicas", "null")
            .role("master", "restartPolicy", "'exitcode'")
            .spec("xgbReplicaSpecs/Worker", "null")
            .spec("runPolicy", "{'backoffLimit': null, 'suspend': null, 'managedBy': null}")
            .read();

    assertThat(job.spec().problems()).isEmpty();
    assertThat(job.runPolicy().backoffLimit()).isNull();
    assertThat(job.workload().roles())
        .extracting(role -> role.name() + role.replicas() + role.restartPolicy())
        .containsExactly("Master1ExitCode");
  }

  @Test
  void limitsAtTheTopOfSpecAreHonouredAndRunPolicyWins() {
    SampleJob job =
        workers(1, "Never")
            .spec("cleanPodPolicy", "'All'")
            .spec("ttlSecondsAfterFinished", 1)
            .spec("activeDeadlineSeconds", 2)
            .spec("backoffLimit", 3);
    assertThat(limits(job.read())).isEqualTo("All PT1S PT2S 3");

    job.spec(
        "runPolicy",
        "{'cleanPodPolicy': 'None', 'ttlSecondsAfterFinished': 0, 'activeDeadlineSeconds': 5,"
            + " 'backoffLimit': 0}");
    assertThat(limits(job.read())).isEqualTo("None PT0S PT5S 0");
  }

  private static String limits(Job job) {
    var policy = job.runPolicy();
    return "%s %s %s %s"
        .formatted(policy.cleanPodPolicy(), policy.ttl(), policy.deadline(), policy.backoffLimit());
  }

  static String problems(SampleJob job) {
    return String.join(
        "\n", job.read().spec().problems().stream().map(SpecProblem::toString).toList());
  }
}
