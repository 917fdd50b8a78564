package io.coxswain.cli.local;

import io.coxswain.cli.status.ErrorFormatter;
import io.coxswain.model.status.ErrorReport;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reports the message and traceback of each failure of one job, once. A job's status and its saved
 * logs arrive in either order, so an error is reported when both show its failure. It is used under
 * the lock of {@link JobStateWatcher}.
 */
final class JobErrorReporter {
  private final Consumer<String> out;
  private final List<Excerpt> reported = new ArrayList<>();
  private RecoveryStatus recovery = RecoveryStatus.EMPTY;
  private boolean hasFailed;
  private FailureLog log = FailureLog.EMPTY;

  JobErrorReporter(Consumer<String> out) {
    this.out = out;
  }

  /** Call this after the status has been printed, so that the error follows it. */
  void statusChanged(RecoveryStatus latest) {
    recovery = latest;
    reportNewErrors();
  }

  /** Takes the log as it was when the job failed, since an earlier one may lack the cause. */
  void jobFailed(RecoveryStatus last, FailureLog lastLog) {
    hasFailed = true;
    log = lastLog;
    statusChanged(last);
  }

  void logChanged(FailureLog latest) {
    log = latest;
    reportNewErrors();
  }

  private void reportNewErrors() {
    report(log.first(), hasFailed && log.latest().isEmpty());
    report(log.latest(), hasFailed);
  }

  private void report(List<Excerpt> failure, boolean isLastOfFailedJob) {
    if (failure.isEmpty()
        || failure.stream().anyMatch(each -> reported.stream().anyMatch(each::isSameRun))) {
      return;
    }
    Excerpt cause = failure.get(0);
    ErrorReport error = cause.error();
    if (error == null || !(causedRestart(cause) || (isLastOfFailedJob && mayHaveEndedJob(cause)))) {
      return;
    }
    // The peers are remembered too, since the watch may still show an older log that has only them.
    failure.forEach(each -> reported.add(each.withLog("", null)));
    List<String> lines = new ArrayList<>();
    lines.add(MessageText.oneLine("Error in pod " + cause.pod() + ": " + error.summary()));
    lines.addAll(ErrorFormatter.quote(error.message(), error.traceback()));
    out.accept(String.join("\n", lines));
  }

  /**
   * A peer's log can be saved before the culprit's, so only a pod that the history names counts.
   */
  private boolean causedRestart(Excerpt excerpt) {
    return recovery.history().stream()
        .anyMatch(
            restart ->
                restart.pod().equals(excerpt.pod())
                    && restart.attempt() == excerpt.attempt()
                    && restart.time().getEpochSecond() >= excerpt.time().getEpochSecond());
  }

  private boolean mayHaveEndedJob(Excerpt excerpt) {
    return excerpt.blamed() || excerpt.attempt() == recovery.attempt().number();
  }
}
