package io.coxswain.plan.reason;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.SpecProblem;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Durations;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a job ended. A job can also end with the {@link FailureReason} of a permanent failure. */
public interface OutcomeReason extends Reason {

  /** The replicas that decide success have succeeded. */
  record Completed(String role, int count, String firstPod) implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.COMPLETED;
    }

    @Override
    public String message() {
      return (count == 1 ? "Pod " + firstPod : count + " " + role + " pods") + " succeeded";
    }
  }

  /** The job succeeded, but some other replicas were disrupted while it waited for them. */
  record CompletedDespiteDisruptions(Reason success, List<String> pods) implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.COMPLETED;
    }

    @Override
    public String message() {
      return success.message() + ". Disrupted before they could end: " + MessageText.firstFew(pods);
    }
  }

  /** The job succeeded, and some other replicas then failed because their peers had gone. */
  record CompletedDespiteVictims(Reason success, List<String> pods) implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.COMPLETED;
    }

    @Override
    public String message() {
      return success.message()
          + ". Failed only after losing the peers that had finished: "
          + MessageText.firstFew(pods);
    }
  }

  /** The job succeeded, but it gave up waiting for some other replicas. */
  record FinishTimeoutExceeded(Reason success, List<String> pods, Duration timeout)
      implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.FINISH_TIMEOUT_EXCEEDED;
    }

    @Override
    public String message() {
      return "%s. %s did not end within the finish-timeout of %s"
          .formatted(success.message(), MessageText.firstFew(pods), Durations.format(timeout));
    }
  }

  /** The job's manifest cannot be run. */
  record InvalidSpec(List<SpecProblem> problems) implements OutcomeReason {
    private static final int MAX_SHOWN = 5;

    @Override
    public ReasonCode code() {
      return ReasonCode.INVALID_SPEC;
    }

    @Override
    public String message() {
      int hidden = problems.size() - MAX_SHOWN;
      return "The job is invalid. "
          + problems.stream().limit(MAX_SHOWN).map(SpecProblem::toString).collect(joining(". "))
          + (hidden > 0 ? ". And " + hidden + " more" : "");
    }
  }

  /** The job ran for longer than {@code activeDeadlineSeconds}. */
  record DeadlineExceeded(Duration deadline, String lastCause) implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.DEADLINE_EXCEEDED;
    }

    @Override
    public String message() {
      return "The job passed its deadline (activeDeadlineSeconds: %d). Last state: %s"
          .formatted(deadline.toSeconds(), lastCause);
    }
  }

  /** Some replicas had not run when {@code start-timeout} passed. */
  record StartTimeoutExceeded(int lateReplicas, Duration timeout, Reason delay)
      implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.START_TIMEOUT_EXCEEDED;
    }

    @Override
    public String message() {
      return "%s did not start within the start-timeout of %s. %s"
          .formatted(
              MessageText.count(lateReplicas, "replica"),
              Durations.format(timeout),
              delay.message());
    }
  }

  /** A failure could have been retried, but no retry was left. */
  record BackoffLimitExceeded(int limit, Reason failure) implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.BACKOFF_LIMIT_EXCEEDED;
    }

    @Override
    public String message() {
      return "No retry is left of backoffLimit " + limit + ". " + failure.message();
    }
  }

  /** Kubelets have restarted the job's containers as often as {@code backoffLimit} allows. */
  record TooManyContainerRestarts(int limit, int restarts, @Nullable Reason example)
      implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.BACKOFF_LIMIT_EXCEEDED;
    }

    @Override
    public String message() {
      return "Containers were restarted %s, which reaches backoffLimit %d%s"
          .formatted(
              MessageText.count(restarts, "time"),
              limit,
              example == null ? "" : ". " + example.message());
    }
  }

  /**
   * The job kept failing, and its restarts led nowhere.
   *
   * @param within how soon after its start each run failed, or null if their steps were compared
   */
  record RepeatedFailures(Reason failure, int count, @Nullable Duration within)
      implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.REPEATED_FAILURES;
    }

    @Override
    public String message() {
      return "%s. The job gives up after %d failures in a row, %s; raise %s, or set backoffLimit in its place, to allow more"
          .formatted(
              failure.message(),
              count,
              within == null
                  ? "with no progress between them"
                  : "each within " + Durations.format(within) + " of its start",
              Setting.MAX_RESTARTS_WITHOUT_PROGRESS.annotation());
    }
  }

  /** A training replica failed after the replicas that decide success had succeeded. */
  record FailedAfterTraining(Reason failure) implements OutcomeReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.FAILED_AFTER_TRAINING;
    }

    @Override
    public String message() {
      return failure.message()
          + ". Training had already ended, so it is not retried, and its output may be incomplete";
    }
  }
}
