package io.coxswain.progress;

import static io.coxswain.progress.TrackedLog.auto;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutoParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          step 120 loss 0.31 => 120
          step 0 loss 2.3 => 0
          Step: 120/1000 => 120/1000
          Step [1,200/10,000], Loss: 0.3 => 1200/10000
          iter 5 => 5
          iter 10: loss 3.1, time 20.1ms, mfu 3% => 10
          ` iteration       10/     500 | consumed samples: 80 | lm loss: 1.0E+01 |` => 10/500
          global_step=3 => 3
          epoch 2 step 5 global_step 105 => 105
          {"step": 7, "loss": 0.5, "max_steps": 100} => 7
          {"train/global_step":7,"train/loss":0.5} => 7
          {'loss': 0.5, 'epoch': 1.25, 'step': 50} => 1:50
          Epoch 2 [300/600] => 2:300/600
          Epoch: [2][ 30/600] Time 0.3 Loss 1.2e+00 => 2:30/600
          Train Epoch: 1 [640/60000 (1%)] Loss: 2.3 => 1:640/60000
          Epoch [1/5], Step [100/600], Loss: 0.3 => 1:100/600
          epoch 3 batch 20/50 => 3:20/50
          Training loss (for one batch) at step 200: 0.52 => 200
          2026-01-02 10:11:12,345 INFO [data/loader.py:12] step 9 => 9
          [rank0]: step 4 loss 0.1 val_loss 0.2 => 4
          step 25 of 100, loss 0.0123 => 25/100
          step 50 of 300, loss 0.0123, checkpoint saved => 50/300
          [10]\ttrain-rmse:0.31 => 10
          [10:11:12] [10]\tvalidation_0-rmse:0.31 => 10
          Epoch 3/10 - loss: 0.2 - val_loss: 0.3 => 3/10
          12/100 [==>...........] - ETA: 3s - loss: 0.3 => 12/100
          `     12/Unknown 1s 5ms/step - loss: 0.3` => 12
          Epoch 1 val_loss 0.30:  5%|▌ | 5/100 [00:01<00:19, 5.0it/s] => 1:5/100
          Epoch 0: |    | 12/? [00:01<00:00,  8.8it/s, v_num=0] => 0:12
          Steps:  1%|  | 5/500 [00:10<16:30,  2.00s/it, lr=1e-4, step_loss=0.1] => 5/500
          """)
  void readsAStep(String line, String position) {
    assertThat(auto(line).positions()).isEqualTo(position);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_steps=1000",
        "logging_steps: 10",
        "warmup step 500",
        "max step: 500",
        "num_epochs: 3",
        "  step: 10",
        "  \"iter\": 1000,",
        "--step 10",
        "scheduler.step=10",
        "Namespace(lr=0.1, step=10, loss='mse')",
        "{'lr': 0.1, 'step': 10, 'batch_size': 32}",
        "lr=0.1 epoch=10 batch_size=32 iter=500",
        "  train_iters ..................... 500",
        "  Total optimization steps = 1,000",
        "batch 32",
        "step 2026-01-02",
        "step 12:30:01",
        "step 0.5",
        "step 1e5",
        "step 99999999999999999999",
        "wrote ckpt/step-100",
        "ckpt/step=100.ckpt",
        "using epoch=3-step=100.ckpt",
        "ckpt/global_step100/model.pt",
        "Step 1/3: downloading the data",
        "Step 2: Initialize the model",
        "Loaded the checkpoint of iteration 500",
        "  Continuing training from global step 500",
        "starting at step 0, loss 1.2345",
        "resumed from step 150, loss 0.1234",
        "rank 1 of 2 joined, attempt 0",
        "eval step 5/20 loss 0.3",
        "step 0",
        "Epoch 1/10",
        "  0%|          | 0/1000 [00:00<?, ?it/s]",
        " 50%|█████     | 500/1000 [00:00<?, ?it/s]",
        "train.bin:  33%|███▎  | 1.05M/3.15M [00:00<00:00, 9.52MB/s]",
        "  3%|▎  | 32768/9912422 [00:00<00:30, 310kB/s]",
        "Loading checkpoint shards:  50%|█████ | 1/2 [00:03<00:03,  3.1s/it]",
        "Map (num_proc=4):  50%|█████ | 8/16 [00:00<00:00, 3689.53 examples/s]",
        "Fetching 4 files:  25%|██▌ | 1/4 [00:00<00:01,  2.1it/s]",
        "Generating train split: 1000 examples [00:00, 9000.1 examples/s]",
        "Sanity Checking DataLoader 0:  50%|█████ | 1/2 [00:00<00:00,  8.10it/s]",
        "Epoch 1 [val]:  50%|█████ | 1/2 [00:00<00:00,  8.10it/s, loss=0.3]",
        "Validation ━━━━━━╸━━━━━━ 1/3 0:00:00 • 0:00:01 8.84it/s",
        " 8192/11490434 ━━━━━━━━━━━━━━━━━━━━ 3s 1us/step",
        "2/2 - 0s - 33ms/step - loss: 5.7775",
      })
  void takesNoFirstStepFrom(String line) {
    assertThat(auto(line).found()).isEmpty();
  }

  @Test
  void aProgramThatLogsOnlyHeadingsHasEpochsForSteps() {
    assertThat(auto("Epoch 1/5", "Epoch 2/5", "Epoch 3/5").positions()).isEqualTo("2/5 3/5");
  }

  @Test
  void aStepTakesTheEpochOfItsHeading() {
    TrackedLog log = auto("Epoch 1/5", "step 9/9 loss 1", "Epoch 2/5", "step 1/9 loss 1");

    assertThat(log.positions()).isEqualTo("1:9/9 2:1/9");
    assertThat(log.reading().lastEpoch()).isEqualTo(5);
  }

  @Test
  void readsALineThatIsAppendedToABar() {
    String download = "\rFetching:  50%|█████ | 1/2 [00:01<00:01, 1.0it/s]";

    assertThat(auto(download + "step 3 loss 0.5").positions()).isEqualTo("3");
  }

  @Test
  void readsTheLastRedrawsOfAHugeLine() {
    String line = TrackedLog.bar("", 1, 9).repeat(10_000) + TrackedLog.bar("", 2, 9);

    assertThat(auto(line).positions()).isEqualTo("2/9");
  }

  @Test
  void doesNotReadANumberThatTheLengthLimitCuts() {
    String padding = " ".repeat(Redraws.MAX_LENGTH - "step 12".length());

    assertThat(auto(padding + "step 12345").found()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1", "1,", " ", "|", "\r", "\b", "\u001b[", "\u001b]", "step ", "epoch ", "1/1 ["})
  void aHugeLineOfOneTokenHasNoStepAndHidesNoLaterOne(String token) {
    assertThat(auto(token.repeat(512 * 1024 / token.length()), "step 3").positions())
        .isEqualTo("3");
  }
}
