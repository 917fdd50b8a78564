package io.coxswain.plan.reason;

import io.coxswain.model.SpecProblem;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.MessageText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The progress of a job that has not ended. */
public interface ProgressReason extends Reason {

  /** Every replica is running or has succeeded. */
  record Running(long running, int replicas, int succeeded) implements ProgressReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.RUNNING;
    }

    @Override
    public String message() {
      return running
          + " of "
          + MessageText.count(replicas, "replica")
          + " running"
          + (succeeded > 0 ? ", " + succeeded + " succeeded" : "");
    }
  }

  /** A replica is starting in the ordinary way. Its pod is null until it exists. */
  record Starting(Running progress, String podName, @Nullable ObservedPod pod)
      implements ProgressReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.STARTING;
    }

    @Override
    public String message() {
      return progress.message() + "; pod " + podName + " " + step();
    }

    private String step() {
      if (pod == null) {
        return "is being created";
      }
      String node = pod.node();
      if (node.isEmpty()) {
        return "is not scheduled yet";
      }
      return pod.state().initContainers().stream()
          .filter(container -> container.ended() == null)
          .findFirst()
          .map(
              container -> "is waiting for init container " + container.name() + " on node " + node)
          .orElse("is starting on node " + node);
    }
  }

  /** The job goes on without a replica that failed. */
  record FailureTolerated(Running progress, String pod) implements ProgressReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.FAILURE_TOLERATED;
    }

    @Override
    public String message() {
      return progress.message() + "; pod " + pod + " failed, and is replaced only if you delete it";
    }
  }

  /** A restart is in progress. Its code stays that of its cause, whatever it waits for. */
  record Restarting(Reason cause, @Nullable PendingReason pending) implements ProgressReason {
    @Override
    public ReasonCode code() {
      return cause.code();
    }

    @Override
    public String message() {
      return cause.message() + suffix(pending);
    }
  }

  /** The job has just restarted, for a failure that its present state would otherwise hide. */
  record AfterRestart(Reason present, String restart) implements ProgressReason {
    @Override
    public ReasonCode code() {
      return present.code();
    }

    @Override
    public String message() {
      return present.message() + ". Last restart: " + restart;
    }
  }

  /** A restart whose cause is missing from the stored history. */
  record Replacing(String pod) implements ProgressReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.UNKNOWN;
    }

    @Override
    public String message() {
      return "Pod " + pod + " is being replaced";
    }
  }

  /** The job is suspended. */
  record Suspended(boolean podsStopping, @Nullable PendingReason pending)
      implements ProgressReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.SUSPENDED;
    }

    @Override
    public String message() {
      return "The job is suspended"
          + (podsStopping ? ", and its pods are stopping" : "")
          + suffix(pending);
    }
  }

  /** An edit made the job invalid after it had been given pods. */
  record InvalidEdit(List<SpecProblem> problems) implements ProgressReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.INVALID_SPEC;
    }

    @Override
    public String message() {
      return new OutcomeReason.InvalidSpec(problems).message()
          + ". Until this is fixed, its pods are left alone and none is replaced";
    }
  }

  private static String suffix(@Nullable PendingReason pending) {
    return pending == null ? "" : ". " + pending.message();
  }
}
