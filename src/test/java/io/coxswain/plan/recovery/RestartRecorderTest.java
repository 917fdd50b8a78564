package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartRecorderTest {
  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void theDelayDoublesUpToFiveMinutesAndTenHealthyMinutesResetIt(String recovery) {
    JobScenario scenario =
        workers(1, "ExitCode").setting("recovery", recovery).runPolicy("backoffLimit", 100).start();
    List<Integer> delays = new ArrayList<>();

    for (int i = 0; i < 12; i++) {
      delays.add(secondsToReplace(scenario));
    }

    assertThat(delays).containsExactly(0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300);
    assertThat(secondsToReplace(scenario.after("599s"))).isEqualTo(300);
    assertThat(secondsToReplace(scenario.after("10m"))).isZero();
  }

  @Test
  void aJobThatWaitsSaysUntilWhen() {
    JobScenario scenario =
        workers(1, "ExitCode").start().exit("worker-0", 137).exit("worker-0", 139);

    assertThat(scenario.cause())
        .contains("exit code 139", "the retry delay ends at 2026-01-01T00:00:01Z");
  }

  @Test
  void theStatusKeepsTheLastTenRestarts() {
    JobScenario scenario = workers(1, "ExitCode").start();

    for (int code = 130; code < 142; code++) {
      scenario.runAll().after("1h").exit("worker-0", code);
    }

    assertThat(scenario.recovery().restarts()).isEqualTo(12);
    assertThat(scenario.recovery().history())
        .hasSize(10)
        .first()
        .isEqualTo(
            new RecoveryStatus.Restart(
                JobScenario.START.plus(Duration.ofHours(3)),
                "j-worker-0",
                "node-worker-0",
                ReasonCode.KILLED_BY_SIGNAL,
                "Pod j-worker-0 on node node-worker-0 failed: exit code 132 (SIGILL)",
                0,
                true,
                "",
                "exit code 132 (SIGILL)",
                null,
                0,
                JobScenario.START));
  }

  private static int secondsToReplace(JobScenario scenario) {
    int seconds = 0;
    for (scenario.exit("worker-0", 137); scenario.pods().isEmpty() && seconds < 600; seconds++) {
      scenario.after("1s");
    }
    scenario.runAll();
    return seconds;
  }
}
