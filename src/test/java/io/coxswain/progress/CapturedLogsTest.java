package io.coxswain.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real libraries' output. A log named default was made without the operator's variables. */
class CapturedLogsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tqdm-plain                      | 1/6 2/6 3/6 4/6 5/6 6/6
          tqdm-plain.default              | 6/6
          tqdm-no-total                   | 1 2 3 4 5 6
          tqdm-no-total.default           | 6
          tqdm-scaled                     | 12500/2000000 25000/2000000 37500/2000000 50000/2000000
          tqdm-scaled.default             | 50000/2000000
          tqdm-epochs                     | 1:1/4 1:2/4 1:3/4 1:4/4 2:0/4 2:1/4 2:2/4 2:3/4 2:4/4
          tqdm-epochs.default             | 1:4/4 2:4/4
          keras-verbose-1                 | 1:4/4 2:4/4 3:4/4
          keras-verbose-1.default         | 1:4/4 2:4/4 3:4/4
          keras-verbose-2                 | 1:4/4 2:4/4 3:4/4
          keras-verbose-2.default         | 1:4/4 2:4/4 3:4/4
          hugging-face                    | 1/8 2/8 3/8 4/8 5/8 6/8 7/8 8/8
          hugging-face-no-bar             | 0 1 2
          hugging-face-no-bar.default     | 0 1 2
          lightning-tqdm                  | 0:4/4 1:4/4
          lightning-tqdm.default          | 0:4/4 1:4/4
          lightning-rich                  | 1:4/4
          lightning-rich.default          | 1:4/4
          """)
  void reportsOnlyTheTrainingsPositions(String name, String positions) throws IOException {
    TrackedLog log = TrackedLog.captured(name);

    assertThat(log.positions()).isEqualTo(positions);
    assertThat(log.reading().wrapped()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tqdm-nested                     | (\\d:\\d/4 )+3:4/4
          tqdm-nested.default             | (\\d:\\d/4 )+3:4/4
          tqdm-nested-undescribed         | (\\d/4 )+4/4
          tqdm-nested-undescribed.default | (\\d/4 )+4/4
          tqdm-with-lines                 | (\\d/9 )+1002 1004 1006
          tqdm-with-lines.default         | 9/9 6/6 1002 1004 1006
          hugging-face.default            | (\\d/8 )+8/8
          lightning-rich-terminal         | (0:\\d/4 )+(1:\\d/4 )+1:4/4
          lightning-rich-terminal.default | (0:\\d/4 )+(1:\\d/4 )+1:4/4
          """)
  void keepsToOneCounterAmongSeveral(String name, String positions) throws IOException {
    assertThat(TrackedLog.captured(name).positions()).matches(positions);
  }

  @ParameterizedTest
  @CsvSource({"keras-verbose-1, 3", "keras-verbose-2, 3", "tqdm-nested, 3", "tqdm-epochs, 2"})
  void knowsTheLastEpoch(String name, int lastEpoch) throws IOException {
    assertThat(TrackedLog.captured(name).reading().lastEpoch()).isEqualTo(lastEpoch);
  }

  @Test
  void noticesANanLossInABarsPostfix() throws IOException {
    assertThat(TrackedLog.captured("tqdm-epochs").reading().lossNanSince()).isZero();
  }
}
