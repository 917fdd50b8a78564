package io.coxswain.framework.kubeflow;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.model.ChildKind.AUTOSCALER;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaddleFrameworkTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Worker=3          | worker-0 | POD_IP_DUMMY=status.podIP PADDLE_MASTER=$(POD_IP_DUMMY):36543
          Worker=3          | worker-1 | PADDLE_MASTER=j-worker-0:36543
          Master=2 Worker=1 | master-0 | POD_IP_DUMMY=status.podIP PADDLE_MASTER=$(POD_IP_DUMMY):36543 PADDLE_SERVER_NUM=1
          Master=2 Worker=1 | master-1 | PADDLE_MASTER=j-master-0:36543 PADDLE_SERVER_NUM=1
          Master=2 Worker=1 | worker-0 | PADDLE_MASTER=j-master-0:36543 PADDLE_TRAINER_NUM=1
          """)
  void replicasMeetAtMaster0OrElseWorker0(String roles, String pod, String own) {
    assertThat(String.join(" ", job("PaddleJob").roles(roles).alone().submit().variables(pod)))
        .isEqualTo("PYTHONUNBUFFERED=1 PADDLE_JOB_ID=j PADDLE_NNODES=3 " + own);
  }

  @Test
  void anElasticPolicyHasNoEffect() {
    JobScenario scenario =
        job("PaddleJob").roles("Master=1").spec("elasticPolicy", "{'metrics': [{}]}").start();

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.names(AUTOSCALER)).isEmpty();
  }
}
