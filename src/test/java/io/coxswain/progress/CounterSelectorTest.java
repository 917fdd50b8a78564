package io.coxswain.progress;

import static io.coxswain.progress.TrackedLog.auto;
import static io.coxswain.progress.TrackedLog.bar;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CounterSelectorTest {
  @Test
  void richsValidationBarIsAChangeButNoPosition() {
    TrackedLog log =
        auto("Epoch 0/1  ━━━━ 4/4 0:00:01 val_loss: 0.4", "Validation ━╸━━ 1/3 0:00:00");

    assertThat(log.positions()).isEqualTo("0:4/4");
    assertThat(log.lastLineWasAChange()).isTrue();
  }

  @Test
  void validationIsAChangeButNoPosition() {
    TrackedLog log = auto("step 5 loss 1").draw("Validation:", 0, 3, 3);

    assertThat(log.positions()).isEqualTo("5");
    assertThat(log.lastLineWasAChange()).isTrue();
    assertThat(log.print(bar("Validation:", 3, 3)).lastLineWasAChange()).isFalse();
  }

  @Test
  void aBarAndStepLinesDoNotTakeTurns() {
    TrackedLog log = auto();
    for (int epoch = 0; epoch < 2; epoch++) {
      for (int step = 1; step <= 3; step++) {
        log.print(bar("", step, 3), "step " + (100 + 3 * epoch + step) + " loss 0.5");
      }
    }

    assertThat(log.positions()).isEqualTo("1/3 2/3 3/3 1/3 2/3 3/3");
  }

  @Test
  void anyTrainingCountReplacesAFinishedPreprocessingBar() {
    assertThat(preprocessed().print("step 1 loss 2").positions()).endsWith(" 1");
    assertThat(preprocessed().draw("", 0, 2, 50).positions()).endsWith(" 2/50");
    assertThat(preprocessed().print("epoch 1 loss 2", "epoch 2 loss 1").positions()).endsWith(" 2");
  }

  @Test
  void aPreprocessingBarWithoutAnEndIsLeftAfterSomeMinutes() {
    TrackedLog log = auto("77it [00:01, 70.0it/s]").draw("", 1, 3, 50);

    assertThat(log.after(300, bar("", 4, 50)).positions()).isEqualTo("77 4/50");
  }

  @Test
  void aLongUndescribedEvaluationDoesNotReplaceABarThatHadALoss() {
    TrackedLog log = auto(bar("", 1, 9), "{'loss': 1.5, 'epoch': 0.1}", bar("", 2, 9));
    log.draw("", 0, 2, 5).after(3600, bar("", 3, 5));

    assertThat(log.positions()).isEqualTo("1/9 2/9");
    assertThat(log.lastLineWasAChange()).isTrue();
  }

  @Test
  void ofTwoUndescribedBarsInTurnTheFirstIsKeptOnceItComesBack() {
    TrackedLog log = auto();
    for (int epoch = 0; epoch < 3; epoch++) {
      log.draw("", 1, 3, 3).draw("", 1, 2, 2);
    }

    assertThat(log.positions()).isEqualTo("1/3 2/3 3/3 2/2 2/3 3/3 1/3 2/3 3/3");
  }

  @Test
  void theReportedCountOutlivesAnyNumberOfOtherBars() {
    TrackedLog log = auto("step 1 loss 1");
    for (int total = 1; total < 200; total++) {
      log.print(bar("Loading:", 1, total));
    }

    assertThat(log.print("step 2 loss 1").positions()).isEqualTo("1 2");
  }

  @Test
  void aThreadThatCountsWhileItWaitsIsNoChange() {
    assertThat(auto("step 5 loss 1", "heartbeat iteration 6").lastLineWasAChange()).isFalse();
  }

  private static TrackedLog preprocessed() {
    return auto().draw("", 0, 3, 3);
  }
}
