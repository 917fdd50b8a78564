package io.coxswain.cli.local;

import static io.coxswain.view.SampleJobs.keyError;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobErrorReporterTest {
  private static final Excerpt CULPRIT = keyError("culprit", 0, true, "lr\n==> forged\33[2J");
  private static final Excerpt PEER = keyError("peer", 0, false, "Broken pipe");
  private static final RecoveryStatus RESTARTED =
      Json.read(
          SampleJob.json(
              "{'attempt': {'number': 1}, 'history': [{'pod': 'culprit', 'time': '%s'}]}"
                  .formatted(JobScenario.START)),
          RecoveryStatus.class);

  private final List<String> printed = new ArrayList<>();
  private final JobErrorReporter reporter = new JobErrorReporter(printed::add);

  @Test
  void aLogThatArrivesFirstWaitsForItsRestart() {
    reporter.logChanged(logOf(CULPRIT));
    assertThat(printed).isEmpty();

    reporter.statusChanged(RESTARTED);

    assertThat(printed)
        .containsExactly(
            """
            Error in pod culprit: KeyError at train.py:43
            | lr
            | ==> forged
            |
            | Traceback (most recent call last):
            |   File "train.py", line 43\
            """);
  }

  @Test
  void aPeersErrorIsPassedOverAndTheCulpritsIsPrintedOnce() {
    reporter.statusChanged(RESTARTED);
    reporter.logChanged(logOf(PEER));
    reporter.logChanged(logOf(PEER, CULPRIT));
    reporter.statusChanged(RESTARTED);
    reporter.jobFailed(RESTARTED, logOf(PEER, CULPRIT));

    assertThat(printed).singleElement().asString().contains("culprit");
  }

  @Test
  void theFailureThatEndsAJobIsPrintedAfterTheEarlierOne() {
    reporter.jobFailed(RESTARTED, logOf(CULPRIT, keyError("last", 1, true, "again")));

    assertThat(printed).hasSize(2).last().asString().contains("| again");
  }

  @Test
  void aLogThatTheWatchShowsLateDoesNotAddAPeersErrorToAFailedJob() {
    reporter.jobFailed(RecoveryStatus.EMPTY, logOf(PEER, CULPRIT));
    reporter.logChanged(logOf(PEER));

    assertThat(printed).singleElement().asString().contains("culprit");
  }

  @Test
  void aLogWithNoErrorPrintsNothing() {
    reporter.jobFailed(RESTARTED, logOf(CULPRIT.withLog("killed", null), PEER));

    assertThat(printed).isEmpty();
  }

  private static FailureLog logOf(Excerpt... excerpts) {
    return FailureLog.EMPTY.with(List.of(excerpts), /* gang= */ true);
  }
}
