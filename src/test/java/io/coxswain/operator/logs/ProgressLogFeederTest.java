package io.coxswain.operator.logs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.settings.ProgressFormat;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressLogFeederTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final ProgressLogFeeder log = new ProgressLogFeeder(new ProgressFormat.Auto());
  private final RunActivity run = new RunActivity(0);

  @Test
  void aLineThatIsReadTwiceCountsOnce() {
    read(10, line(1, "step 1 loss 1"), line(2, "step 2 loss 1"));

    LogActivity activity =
        read(70, line(1, "step 1 loss 1"), line(2, "step 2 loss 1"), line(69, "alive"));

    assertThat(activity.progress().changedAt()).isEqualTo(at(2));
    assertThat(activity.progress().wrapped()).isFalse();
    assertThat(activity.lastLine()).isEqualTo(at(69));
    assertThat(log.lastSeen()).contains(at(69));
  }

  @ParameterizedTest
  @CsvSource({"-3600, 70", "0, 30", "3600, 70"})
  void aChangeIsNeverPlacedTooEarlyWhateverTheNodesClockSays(int skew, int second) {
    read(10, line(skew + 1, "step 1 loss 1"));

    LogActivity activity =
        read(70, line(skew + 1, "step 1 loss 1"), line(skew + 30, "step 2 loss 1"));

    assertThat(activity.progress().changedAt()).isEqualTo(at(second));
  }

  @Test
  void aRotatedLogIsASignOfLifeOnce() {
    read(10, line(1, "step 1 loss 1"));

    assertThat(read(70).progress().changedAt()).isEqualTo(at(70));
    assertThat(read(130).progress().changedAt()).isEqualTo(at(70));
  }

  @Test
  void linesThatWereMissedMayHaveHeldAStep() {
    read(10, line(1, "step 1 loss 1"));

    LogActivity afterGap = read(70, line(68, "a"), line(69, "b"));

    assertThat(afterGap.progress().changedAt()).isEqualTo(at(70));
    assertThat(afterGap.busy()).isTrue();
    assertThat(read(75, line(69, "b"), line(74, "c")).progress().changedAt()).isEqualTo(at(70));
  }

  @Test
  void aBarThatNeverEndsItsLineIsReadFromItsPieces() {
    String first = line(1, "loading") + at(2) + " " + redraws(1, 100) + " 10%|#  | 10";
    assertThat(read(10, first).progress().position().step()).isEqualTo(100);
    assertThat(read(70, first).progress().changedAt()).isEqualTo(at(2));

    LogActivity activity = read(130, line(1, "loading") + redraws(101, 200));

    assertThat(activity.progress().position().step()).isEqualTo(200);
    assertThat(activity.progress().changedAt()).isEqualTo(at(122));
  }

  @Test
  void anUnfinishedLineDoesNotHideLaterStepsOfANodeWhoseClockIsBehind() {
    read(10, line(-600, "loading"), at(-599) + " " + redraws(1, 2));

    LogActivity activity = read(70, line(-600, "loading"), line(-550, redraws(3, 800)));

    assertThat(activity.progress().changedAt()).isEqualTo(at(70));
  }

  @Test
  void aKubeletsComplaintIsAnErrorAndIsNotQuoted() {
    read(10, line(1, "step 1 loss 1"));

    LogActivity activity = read(70, "unable to retrieve container logs for containerd://secret");

    assertThat(activity.error()).isEqualTo(LogSample.NOT_FOUND);
    assertThat(activity.progress().position().step()).isOne();
  }

  private LogActivity read(int second, String... lines) {
    run.add(log.accept(at(second), String.join("", lines), false));
    return run.activity().orElseThrow();
  }

  private static String redraws(int from, int to) {
    return IntStream.rangeClosed(from, to)
        .mapToObj(" 10%%|#  | %d/1000 [00:10<01:30, 10.00it/s]\r"::formatted)
        .collect(joining());
  }

  private static String line(int second, String text) {
    return at(second) + " " + text + "\n";
  }

  private static Instant at(int second) {
    return START.plusSeconds(second);
  }
}
