package io.coxswain.progress;

import static io.coxswain.progress.TrackedLog.auto;
import static io.coxswain.progress.TrackedLog.bar;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProgressTrackerTest {
  private static final String PATTERN =
      "at (?P<step>\\S+)(?: of (?P<total>\\S+))?(?: l=(?P<loss>\\S+))?";

  @Test
  void noneReadsNothing() {
    assertThat(new TrackedLog("none").print("step 1 loss 1").found()).isEmpty();
  }

  @Test
  void aRedrawOfTheSameCountIsNoChange() {
    TrackedLog log = auto(bar("", 3, 9), bar("", 3, 9).replace("00:01<", "07:30<"));

    assertThat(log.lastLineWasAChange()).isFalse();
  }

  @Test
  void aCountThatStartsAgainIsAChangeAndHasWrapped() {
    TrackedLog log = auto().draw("", 8, 9, 9);
    assertThat(log.reading().wrapped()).isFalse();

    assertThat(log.print(bar("", 0, 9)).lastLineWasAChange()).isTrue();
    assertThat(log.draw("", 1, 2, 9).reading().wrapped()).isTrue();
  }

  @Test
  void aSlowerRankDoesNotWrapTheCount() {
    TrackedLog log = auto("step 1", "step 2").after(0.01, "step 1").after(0.01, "step 2");

    assertThat(log.positions()).isEqualTo("1 2");
    assertThat(log.reading().wrapped()).isFalse();
  }

  @Test
  void aFractionOfAnEpochIsAChange() {
    TrackedLog log = auto("{'loss': 2.1, 'epoch': 0.25}", "{'loss': 2.0, 'epoch': 0.5}");

    assertThat(log.lastLineWasAChange()).isTrue();
  }

  @Test
  void theRateIsZeroUntilTimeHasPassed() {
    assertThat(auto("step 1").after(0.001, "step 900").reading().stepsPerSecond()).isZero();
  }

  @Test
  void theRateForgetsASlowStart() {
    TrackedLog log = auto("step 1").after(1000, "step 2");
    for (int step = 4; step < 1000; step += 2) {
      log.print("step " + step);
    }

    assertThat(log.reading().stepsPerSecond()).isEqualTo(2);
  }

  @Test
  void theRateIsKnownWhenStepsAreRarerThanItsWindow() {
    TrackedLog log = auto("step 1").after(500, "step 2").after(1000, "step 3");

    assertThat(log.reading().stepsPerSecond()).isEqualTo(0.001);
  }

  @Test
  void theRateCountsTheEpochsInAGap() {
    TrackedLog log = auto("Epoch 1 [99/100]").after(2, "Epoch 2 [1/100]");

    assertThat(log.after(249, "Epoch 4 [50/100]").reading().stepsPerSecond()).isEqualTo(1);
  }

  @Test
  void theRateLeavesOutAGapThatMayHideUnnamedEpochs() {
    TrackedLog log = auto().draw("", 1, 9, 9).draw("", 1, 3, 9).after(200, bar("", 5, 9));

    assertThat(log.reading().stepsPerSecond()).isEqualTo(1);
  }

  @Test
  void aCountThatRunsThroughAllEpochsHasNoLastEpoch() {
    TrackedLog log = auto("epoch 1/5 step 9/50", "epoch 1/5 step 10/50", "epoch 2/5 step 11/50");

    assertThat(log.reading().lastEpoch()).isZero();
    assertThat(log.reading().stepsPerSecond()).isEqualTo(1);
  }

  @Test
  void aLossIsNanAfterThreeStepsAndUntilAFiniteOne() {
    TrackedLog log = auto("step 1 loss 1", "step 2 loss nan", "step 3 loss NaN", "step 3 loss nan");
    assertThat(log.reading().lossNanSince()).isNull();

    assertThat(log.print("step 4 loss -nan").reading().lossNanSince()).isEqualTo(2);
    assertThat(log.print("step 5 loss inf", "val_loss 1.0").reading().lossNanSince()).isEqualTo(2);
    assertThat(log.print("step 6 loss 0.5").reading().lossNanSince()).isNull();
  }

  @Test
  void aLossOnItsOwnLineBelongsToTheCurrentStep() {
    TrackedLog log = auto();
    for (int step = 4; step <= 6; step++) {
      log.print(bar("", step, 9), "{'loss': 'nan', 'grad_norm': 'nan'}");
    }

    assertThat(log.reading().lossNanSince()).isEqualTo(4);
  }

  @Test
  void aPatternGivesTheStepTheTotalAndTheLoss() {
    TrackedLog log = new TrackedLog(PATTERN);
    log.print("at 0 l=nan", "step 7", "\u001b[1mat 1,234\u001b[0m of 5,000 l=nan", "at 1235 l=nan");

    assertThat(log.positions()).isEqualTo("0 1234/5000 1235");
    assertThat(log.reading().lossNanSince()).isZero();
  }

  @Test
  void aGroupThatIsNoNumberIsIgnored() {
    TrackedLog log = new TrackedLog(PATTERN);
    log.print("at x", "at -1", "at 1,2", "at 9223372036854775808", "at 5 of -3 l=high");

    assertThat(log.positions()).isEqualTo("5");
  }

  @Test
  void theLargestStepsGiveAFiniteRate() {
    TrackedLog log = new TrackedLog(PATTERN).print("at 0", "at " + Long.MAX_VALUE, "at 1");

    assertThat(log.reading().stepsPerSecond()).isFinite().isPositive();
  }
}
