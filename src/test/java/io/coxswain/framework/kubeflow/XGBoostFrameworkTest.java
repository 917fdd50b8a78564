package io.coxswain.framework.kubeflow;

import static io.coxswain.fixture.SampleJob.job;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XGBoostFrameworkTest {
  @ParameterizedTest
  @CsvSource({"master-0, 0", "worker-1, 2"})
  void everyReplicaLearnsTheTrackerAndTheWorkers(String pod, int rank) {
    assertThat(job("XGBoostJob").roles("Master=1 Worker=2").alone().submit().variables(pod))
        .containsExactly(
            "MASTER_PORT=9999",
            "MASTER_ADDR=j-master-0",
            "WORLD_SIZE=3",
            "RANK=" + rank,
            "PYTHONUNBUFFERED=1",
            "WORKER_PORT=9999",
            "WORKER_ADDRS=j-worker-0,j-worker-1");
  }

  @Test
  void aLoneMasterHearsOfNoWorkers() {
    assertThat(job("XGBoostJob").roles("Master=1").submit().variables("master-0"))
        .contains("WORLD_SIZE=1")
        .noneMatch(each -> each.startsWith("WORKER"));
  }
}
