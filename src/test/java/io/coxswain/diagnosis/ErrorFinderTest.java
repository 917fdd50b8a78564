package io.coxswain.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.status.ErrorReport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that choose among errors, on composed logs. */
class ErrorFinderTest {
  private static final String KEY_ERROR = traceback("/app/train.py", "KeyError: 'label'");
  private static final String VICTIM =
      traceback("/app/train.py", "RuntimeError: [gloo/pair.cc:1] Connection closed by peer");
  private static final String STEPS = "step 1\nstep 2\nstep 3\n";
  private static final String FAILED = "E0101 00:00:00 api.py:1] failed (exitcode: 1) local_rank\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[rank#]: ",
        "[default#]:[rank#]: ",
        "[1,#]<stderr>:",
        "worker-#: ",
        "#: ",
        "[#] "
      })
  void aCulpritOutranksAVictimWhoseLinesAreMixedWithItsOwn(String tag) {
    String[] victim = tagged(tag.replace('#', '0'), VICTIM).split("\n", -1);
    String[] culprit = tagged(tag.replace('#', '1'), KEY_ERROR).split("\n", -1);
    StringBuilder log = new StringBuilder();
    for (int i = 0; i < victim.length; i++) {
      log.append(victim[i]).append('\n').append(culprit[i]).append('\n');
    }

    assertThat(ErrorFinder.find(log.toString(), 1).map(ErrorReport::traceback))
        .contains(KEY_ERROR.strip());
  }

  @Test
  void aRankThatLosesItsPeersWhileItCleansUpIsStillTheCulprit() {
    String link = "\nDuring handling of the above exception, another exception occurred:\n\n";

    assertThat(summary(KEY_ERROR + link + VICTIM, 1)).isEqualTo("KeyError at train.py:43");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 137, 143})
  void anExceptionThatTrainingWentOnFromIsNotTheError(int exitCode) {
    assertThat(ErrorFinder.find(KEY_ERROR + STEPS, exitCode)).isEmpty();
  }

  @Test
  void anErrorFromBeforeAnElasticRestartIsNotTheError() {
    String log = tagged("[rank1]: ", KEY_ERROR) + FAILED + STEPS + tagged("[rank0]: ", VICTIM);

    assertThat(summary(log + FAILED, 1)).isEqualTo("lost its connection to a peer at train.py:43");
  }

  @Test
  void aPodIsNoVictimIfOneOfItsRanksFailedSilently() {
    String table = "  rank      : 1 (local_rank: 1)\n  exitcode  : 3 (pid: 7)\n";

    assertThat(summary(tagged("[rank0]: ", VICTIM) + FAILED + table, 1))
        .isEqualTo("a rank exited with code 3 and no traceback");
  }

  @Test
  void aTracebackWhoseStartWasCutOffIsStillRead() {
    assertThat(summary(KEY_ERROR.substring(20), 1)).isEqualTo("KeyError at train.py:43");
  }

  @Test
  void aProgramThatSucceededHasNoError() {
    assertThat(ErrorFinder.find(KEY_ERROR, 0)).isEmpty();
  }

  static Stream<String> logsWithASecret() {
    return Stream.of(
        traceback("/hunter2/train.py", "ValueError: hunter2\nhunter2Error: hunter2"),
        traceback("/app/token=hunter2 .py", "ValueError"),
        traceback("/app/" + "hunter2".repeat(20), "ValueError"),
        traceback("/app/train.py", "hunter2\nhunter2: x\nhunter2.ValueError: x"),
        traceback("/app/train.py", "ValueError: x\n  File \"hunter2\", line 1, in f"),
        traceback("/app/train.py", "hunter2".repeat(20) + "Error: x"),
        "terminate called after throwing an instance of 'hunter2'\n  what(): hunter2",
        "F0101 00:00:00.0 1 hunter2.cc:1] Check failed: hunter2",
        "Fatal Python error: hunter2",
        "process 0 terminated with signal hunter2",
        "hunter2\n" + FAILED,
        "hunter2.py: error: unrecognized arguments: hunter2");
  }

  @ParameterizedTest
  @MethodSource("logsWithASecret")
  void aSummaryQuotesNothingButATypeAndAPlainFileName(String log) {
    assertThat(summary(log, 1)).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a",
        " ",
        "é",
        "\n",
        "a.",
        "Error",
        "[rank1]:",
        "[",
        "a: ",
        "step ",
        "WARNING ",
        "│ ",
        "  File \"",
        "  File \"a.py\", line 1, in f\n",
        "  | ",
        "F0101 00:00 x\n",
        "a: error: \n",
        "Traceback (most recent call last):\n",
        "terminate called after throwing\n",
        "Fatal Python error: \n",
        "failed (exitcode: -99999999999\n",
        "Original Traceback (most recent call last):\n  File \"a\", line 1\nKeyError\n"
      })
  void aHugeRepetitiveLogGivesABoundedReport(String piece) {
    String noise = piece.repeat(128 * 1024 / piece.length());
    String start = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n";

    for (String log :
        new String[] {
          noise + "\n" + KEY_ERROR, start + noise + "\n" + KEY_ERROR, start + "KeyError: " + noise
        }) {
      ErrorReport report = ErrorFinder.find(log, 1).orElseThrow();

      assertThat(report.summary()).hasSizeLessThan(200);
      assertThat(report.message().getBytes(UTF_8).length)
          .isLessThanOrEqualTo(ErrorReport.MAX_MESSAGE_BYTES);
      assertThat(report.traceback().getBytes(UTF_8).length)
          .isLessThanOrEqualTo(ErrorReport.MAX_TRACEBACK_BYTES);
    }
  }

  @Test
  void aThreadThatDiedIsTheErrorOfAProgramThatThenWaitsInVain() {
    String thread =
        """
        Exception in thread Thread-1 (prefetch):
        Traceback (most recent call last):
          File "/usr/lib/python3.12/threading.py", line 1075, in _bootstrap_inner
          File "/workspace/data.py", line 12, in prefetch
        ValueError: bad record
        """
            + "step 10 loss 1.5\n".repeat(5);

    assertThat(summary(thread + tagged("[rank1]: ", traceback("train.py", "_queue.Empty")), 1))
        .isEqualTo("ValueError at data.py:12");
    assertThat(summary(thread + traceback("train.py", "KeyError: 1"), 1))
        .isEqualTo("KeyError at train.py:43");
  }

  @Test
  void aMessageThatNamesAnIterationIsNotTakenForTraining() {
    String message =
        """
        xgboost.core.XGBoostError: [06:13:05] /work/src/collective/result.cc:83: [histogram.h:195]:

        - [allgather.cc:50|06:13:05]: Ring allgather failed, current iteration:0
        """;

    assertThat(summary(traceback("train.py", message), 1))
        .isEqualTo("lost its connection to a peer at train.py:43");
  }

  private static String summary(String log, int exitCode) {
    return ErrorFinder.find(log, exitCode).orElseThrow().summary();
  }

  private static String traceback(String path, String exception) {
    return "Traceback (most recent call last):\n  File \""
        + path
        + "\", line 43, in <module>\n    main()\n"
        + exception
        + "\n";
  }

  private static String tagged(String tag, String text) {
    return text.lines().map(line -> tag + line + "\n").collect(joining());
  }
}
