package io.coxswain.operator.logs;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.progress.ProgressTracker;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepCollectorTest {
  private final StepCollector steps = new StepCollector();
  private final ProgressTracker tracker = new ProgressTracker(ProgressFormat.parse("auto"), steps);
  private Instant now = JobScenario.START;

  @Test
  void aLossOnALineOfItsOwnJoinsTheStepBeforeIt() {
    log(
        " 10%|#         | 10/100 [00:01<00:09, 10.0it/s]", "{'loss': 2.5, 'learning_rate': 0.1}",
        " 11%|#         | 11/100 [00:02<00:09, 10.0it/s]", "{'eval_loss': 9.0}",
        " 20%|##        | 20/100 [00:03<00:08, 10.0it/s]", "{'loss': 1.5, 'learning_rate': 0.1}");

    assertThat(taken()).containsExactly("10:2.5", "11:2.5", "20:1.5");
    assertThat(taken()).isEmpty();
  }

  @Test
  void aLossThatIsNotFiniteLeavesAHole() {
    log("step 1 loss 0.5", "step 2 loss nan", "step 3 loss inf", "step 4 loss 0.25");

    assertThat(taken()).containsExactly("1:0.5", "2:null", "3:null", "4:0.25");
  }

  private void log(String... lines) {
    for (String line : lines) {
      now = now.plusSeconds(1);
      tracker.accept(now, line);
    }
  }

  private List<String> taken() {
    return steps.take().stream().map(point -> point.step() + ":" + point.loss()).toList();
  }
}
