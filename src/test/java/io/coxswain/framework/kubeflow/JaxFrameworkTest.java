package io.coxswain.framework.kubeflow;

import static io.coxswain.fixture.SampleJob.job;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JaxFrameworkTest {

  @Test
  void everyWorkerLearnsTheCoordinatorAndItsIndex() {
    assertThat(job("JAXJob").roles("Worker=3").alone().submit().variables("worker-2"))
        .containsExactly(
            "PYTHONUNBUFFERED=1",
            "COORDINATOR_PORT=6666",
            "COORDINATOR_ADDRESS=j-worker-0",
            "NUM_PROCESSES=3",
            "PROCESS_ID=2");
  }
}
