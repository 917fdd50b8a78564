package io.coxswain.plan.reason;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Durations;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a pod ended, or why it is replaced. */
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

  /**
   * The pod failed by itself.
   *
   * @param otherContainer the container that failed, or empty if it was the main one
   */
  record Failed(
      PodLocation pod,
      @Nullable Diagnostic kubeletReason,
      String otherContainer,
      @Nullable Termination termination)
      implements PodEndReason {
    @Override
    public ReasonCode code() {
      return termination != null && termination.reason().equals("OOMKilled")
          ? ReasonCode.OUT_OF_MEMORY
          : ReasonCode.POD_FAILED;
    }

    @Override
    public String message() {
      List<String> details = new ArrayList<>();
      if (kubeletReason != null) {
        details.add(kubeletReason.toString());
      }
      if (termination != null) {
        details.add(
            otherContainer.isEmpty()
                ? ContainerExitText.describe(termination)
                : ContainerExitText.describe(otherContainer, termination));
      }
      return pod
          + " failed: "
          + (details.isEmpty() ? "Kubernetes gave no reason" : String.join("; ", details));
    }
  }

  /** The kubelet restarted a container of the pod. */
  record ContainerRestarted(PodLocation pod, String container, @Nullable Termination termination)
      implements PodEndReason {
    /** The first container of a pod that has been restarted, if any has. */
    public static Optional<ContainerRestarted> of(ObservedPod pod) {
      return pod.state().allContainers().stream()
          .filter(container -> container.restarts() > 0)
          .findFirst()
          .map(
              container ->
                  new ContainerRestarted(
                      PodLocation.of(pod), container.name(), container.previous()));
    }

    @Override
    public ReasonCode code() {
      return ReasonCode.POD_FAILED;
    }

    @Override
    public String message() {
      return pod
          + " was restarted"
          + (termination == null ? "" : ": " + ContainerExitText.describe(container, termination));
    }
  }

  /** The pod's status does not show which container failed. */
  record FailedWithoutDetails(PodLocation pod) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.POD_FAILED;
    }

    @Override
    public String message() {
      return pod + " failed";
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

  /** No running pod has logged a line within {@code stall-timeout}. */
  record Stalled(String pod, Duration timeout) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.STALLED;
    }

    @Override
    public String message() {
      return "The job stalled: no running pod, %s among them, has logged a line for %s"
          .formatted(pod, Durations.format(timeout));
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

  /** Other pods failed in the same second, so any of them may have been the first. */
  record Simultaneous(Reason first, List<String> otherPods) implements PodEndReason {
    @Override
    public ReasonCode code() {
      return first.code();
    }

    @Override
    public String message() {
      return first.message()
          + ". "
          + MessageText.firstFew(otherPods)
          + " failed in the same second";
    }
  }
}
