package io.coxswain.plan.reason;

import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.text.Durations;
import java.time.Duration;

/** Why a pod ended, or why it is replaced. A failure of its own is a {@link FailureReason}. */
public interface PodEndReason extends Reason {

  /** The pod did its work. */
  record Succeeded(PodLocation pod) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.COMPLETED;
    }

    @Override
    public String message() {
      return pod + " succeeded";
    }
  }

  /** The job's user asked for a new attempt. */
  record RestartRequested() implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.RESTART_REQUESTED;
    }

    @Override
    public String message() {
      return "A restart was requested";
    }
  }

  /** A parameter server that should never end exited with 0. */
  record ServerExited(PodLocation pod) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.SERVER_EXITED;
    }

    @Override
    public String message() {
      return pod + " exited with 0, but its restartPolicy is Always";
    }
  }

  /** No log that was read has had a line within {@code stall-timeout}. */
  record Stalled(String pod, int logsRead, long running, Duration timeout) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.STALLED;
    }

    @Override
    public String message() {
      return "The job stalled: %s, %s among them, has logged a line for %s"
          .formatted(
              logsRead < running ? "none of " + logsRead + " sampled pods" : "no running pod",
              pod,
              Durations.format(timeout));
    }
  }

  /** Kubernetes said in the pod's status that it took the pod away. */
  record Disrupted(PodLocation pod, ReasonCode code, Diagnostic diagnostic)
      implements PodEndReason {
    @Override
    public String message() {
      return pod + " was disrupted (" + diagnostic + ")";
    }
  }

  /** The pod was disrupted, although its status does not say so. */
  record Lost(PodLocation pod, Loss loss) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return loss.code;
    }

    @Override
    public String message() {
      return pod + " " + loss.predicate;
    }
  }

  /** How a pod was {@link Lost}. */
  enum Loss {
    NODE_RESTARTED(
        ReasonCode.NODE_RESTARTED, "was lost when its node or its container runtime restarted"),
    NODE_LOST(ReasonCode.NODE_LOST, "was lost with its node"),
    NODE_UNREACHABLE(ReasonCode.NODE_LOST, "was cut off when its node stopped being Ready"),
    ENDED_ON_UNREADY_NODE(ReasonCode.NODE_LOST, "ended after its node stopped being Ready"),
    DELETED(ReasonCode.POD_DELETED, "was deleted before it ended"),
    VANISHED(ReasonCode.POD_VANISHED, "vanished");

    private final ReasonCode code;
    private final String predicate;

    Loss(ReasonCode code, String predicate) {
      this.code = code;
      this.predicate = predicate;
    }
  }

  /**
   * The pod's peers exited with 0 so soon after its disruption that their success does not count.
   */
  record ExitedAfterDisruption(String pod) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.EXITED_AFTER_DISRUPTION;
    }

    @Override
    public String message() {
      return "Pod "
          + pod
          + " was disrupted just before its peers exited with 0, so they may only have saved a"
          + " checkpoint";
    }
  }

  /** A disruption by a kubelet has happened so often that it now costs a retry. */
  record NoLongerFree(Reason disruption, boolean eviction, int freeTimes) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return disruption.code();
    }

    @Override
    public String message() {
      return "%s, after %d such %s that were free"
          .formatted(disruption.message(), freeTimes, eviction ? "evictions" : "losses");
    }
  }

  /** The job's step has not changed within {@code stall-timeout}. */
  record StalledAtStep(String pod, TrainingStep step, Duration timeout) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.STALLED;
    }

    @Override
    public String message() {
      return "The job stalled: it has been at %s for %s, by the log of pod %s"
          .formatted(step, Durations.format(timeout), pod);
    }
  }
}
