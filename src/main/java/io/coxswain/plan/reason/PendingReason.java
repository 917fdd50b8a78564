package io.coxswain.plan.reason;

import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Durations;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job that has not ended is waiting for. */
public interface PendingReason extends Reason {

  /** Of several reasons, the status shows the one whose priority comes first here. */
  enum Priority {
    HELD_FAILURE,
    CREATE_REFUSED,
    LOST_NODE,
    FINISHING,
    NAME_TAKEN,
    QUEUED,
    OLD_CHILDREN,
    RETRY_DELAY,
    POD_WAITING,
    START_ORDER,
    LOG_UNREADABLE
  }

  Priority priority();

  /** A failure will end the job, unless Kubernetes reports a disruption that explains it. */
  record FailureHeld(String failure) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.HELD_FAILURE;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.FAILURE_HELD;
    }

    @Override
    public String message() {
      return failure + ". The job fails unless a peer turns out to have been lost";
    }
  }

  /** The API server refused to create a child. */
  record CreateRefused(CreateRefusal refusal) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.CREATE_REFUSED;
    }

    @Override
    public ReasonCode code() {
      return switch (refusal.cause()) {
        case INVALID -> ReasonCode.INVALID_CHILD;
        case NAME_TAKEN -> ReasonCode.NAME_TAKEN;
        case TRANSIENT -> ReasonCode.CREATE_REFUSED;
      };
    }

    @Override
    public String message() {
      String child = refusal.kind().kind().name() + " " + refusal.name();
      return switch (refusal.cause()) {
        case INVALID -> "The API server calls " + child + " invalid: " + refusal.message();
        case NAME_TAKEN ->
            "Waiting for the name of " + child + ", which an object outside this job holds";
        case TRANSIENT -> "Cannot create " + child + " yet: " + refusal.message();
      };
    }
  }

  /** The replicas that decide success have succeeded, and others still run. */
  record Finishing(Reason success, List<String> pods, Duration timeout) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.FINISHING;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.FINISHING;
    }

    @Override
    public String message() {
      return "%s. Waiting for %s to end (finish-timeout: %s)"
          .formatted(success.message(), MessageText.firstFew(pods), Durations.format(timeout));
    }
  }

  /** A child of an earlier job has a name that this job needs. */
  record NameTaken(ChildResource holder) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.NAME_TAKEN;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.NAME_TAKEN;
    }

    @Override
    public String message() {
      return "Waiting for the name of "
          + describe(holder)
          + ", which is still held for an earlier job";
    }
  }

  /** An object with no owner has a name that this job needs. */
  record Adopting(ChildResource orphan) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.NAME_TAKEN;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.ADOPTING;
    }

    @Override
    public String message() {
      return "Adopting " + describe(orphan) + ", which has no owner";
    }
  }

  /** The gang scheduler has not admitted the job. The PodGroup is null until it exists. */
  record Queued(@Nullable DependentResource podGroup) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.QUEUED;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.QUEUED;
    }

    @Override
    public String message() {
      return podGroup == null
          ? "Waiting for the job's PodGroup to be created"
          : "Waiting in queue %s for Volcano to admit PodGroup %s"
              .formatted(podGroup.queue(), podGroup.name());
    }
  }

  /** One of the job's own children still has the name that its replacement needs. */
  record OldChildRemains(ChildResource child) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.OLD_CHILDREN;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.OLD_CHILDREN_REMAIN;
    }

    @Override
    public String message() {
      return "Waiting for the old " + describe(child) + " to go";
    }
  }

  /** A gang's next attempt cannot begin while a pod of the previous one exists. */
  record PreviousAttemptRemains(String pod) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.OLD_CHILDREN;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.OLD_CHILDREN_REMAIN;
    }

    @Override
    public String message() {
      return "Waiting for the pods of the attempt before to go, " + pod + " among them";
    }
  }

  /** The same for a pod that restarts in place, which need only stop its program. */
  record PreviousAttemptRuns(String pod) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.OLD_CHILDREN;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.OLD_CHILDREN_REMAIN;
    }

    @Override
    public String message() {
      return "Waiting for the programs of the attempt before to stop, that of "
          + pod
          + " among them";
    }
  }

  /** A new pod would count the failed pods of its role, and give up. */
  record TooManyOldPods(String message) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.OLD_CHILDREN;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.OLD_CHILDREN_REMAIN;
    }
  }

  /** The delay before a replacement has not passed. */
  record BackingOff(RetryDelay delay) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.RETRY_DELAY;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.STARTING;
    }

    @Override
    public String message() {
      return "Backing off after %d restarts in a row; the retry delay ends at %s"
          .formatted(delay.streak(), delay.until().truncatedTo(ChronoUnit.SECONDS));
    }
  }

  /** A role waits for another to be Ready, or to complete. */
  record StartOrder(String role, String awaited) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.START_ORDER;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.START_ORDER;
    }

    @Override
    public String message() {
      return role + " starts once " + awaited;
    }
  }

  /** A lost worker is not replaced at once, since its launcher will probably end the attempt. */
  record LauncherMayExit() implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.RETRY_DELAY;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.STARTING;
    }

    @Override
    public String message() {
      return "Waiting to see whether the launcher exits";
    }
  }

  /** The reconciler has found the reason, and worded it. */
  record Observed(ReasonCode code, String message) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.CREATE_REFUSED;
    }
  }

  /** A stall can be neither found nor ruled out. */
  record LogUnreadable(String pod, String error) implements PendingReason {
    @Override
    public Priority priority() {
      return Priority.LOG_UNREADABLE;
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.LOG_UNREADABLE;
    }

    @Override
    public String message() {
      return "stall-timeout cannot be checked, since the log of pod %s cannot be read: %s"
          .formatted(pod, error);
    }
  }

  private static String describe(ChildResource child) {
    return child.kind().kind().name() + " " + child.name();
  }
}
