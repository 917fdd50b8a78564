package io.coxswain.plan.reason;

import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.ProgramError;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a pod or a container failed by itself, and what else is known about that failure. */
public interface FailureReason extends Reason {
  /**
   * The pod failed.
   *
   * @param otherContainer the container that failed, or empty if it was the main one
   * @param error what its log shows. It is dropped if Kubernetes knows better why the container
   *     ended
   */
  record Failed(
      PodLocation pod,
      @Nullable Diagnostic kubeletReason,
      String otherContainer,
      @Nullable Termination termination,
      @Nullable ProgramError error)
      implements FailureReason {
    public Failed {
      error = kubeletReason == null ? ifUnexplained(termination, error) : null;
    }

    public Failed withError(@Nullable ProgramError other) {
      return new Failed(pod, kubeletReason, otherContainer, termination, other);
    }

    /** The failure without its pod, by which a repeat of it is recognised. */
    public ProgramError inShort() {
      return kubeletReason == null
          ? summarize(termination, error)
          : new ProgramError(ReasonCode.POD_FAILED, kubeletReason.reason());
    }

    @Override
    public ReasonCode code() {
      return inShort().code();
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
                ? ContainerExitText.describe(termination, error)
                : ContainerExitText.describe(otherContainer, termination, error));
      }
      return pod
          + " failed: "
          + (details.isEmpty() ? "Kubernetes gave no reason" : String.join("; ", details));
    }
  }

  /** A container of the pod exited, and its kubelet restarts it. */
  record ContainerRestarted(
      PodLocation pod,
      String container,
      @Nullable Termination termination,
      @Nullable ProgramError error)
      implements FailureReason {
    public ContainerRestarted {
      error = ifUnexplained(termination, error);
    }

    /** The failure without its pod, by which a repeat of it is recognised. */
    public ProgramError inShort() {
      return summarize(termination, error);
    }

    @Override
    public ReasonCode code() {
      return inShort().code();
    }

    @Override
    public String message() {
      return pod
          + (termination != null && termination.failed() ? " failed" : " was restarted")
          + (termination == null
              ? ""
              : ": " + ContainerExitText.describe(container, termination, error));
    }
  }

  /** A line of the log matches a pattern, which decides in place of the exit code. */
  record LogMatched(Reason failure, Setting<?> pattern) implements FailureReason {
    @Override
    public ReasonCode code() {
      return failure.code();
    }

    @Override
    public String message() {
      return failure.message() + ". Its log matches " + pattern.annotation();
    }
  }

  /**
   * The pod failed because of a peer.
   *
   * @param suspects the peers that failed for reasons of their own or, if none has, those that did
   *     not fail
   */
  record Victim(Reason failure, List<String> suspects, boolean suspectsFailed)
      implements FailureReason {
    @Override
    public ReasonCode code() {
      return failure.code();
    }

    @Override
    public String message() {
      return failure.message()
          + ". The cause is more likely in "
          + MessageText.firstFew(suspects)
          + (suspectsFailed ? ", which also failed" : ", which did not fail");
    }
  }

  /** Other pods failed in the same second, so any of them may have been the first. */
  record Simultaneous(Reason first, List<String> otherPods) implements FailureReason {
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

  /** The failures before this one were the same. */
  record Repeated(Reason failure, @Nullable TrainingStep step, int times) implements FailureReason {
    @Override
    public ReasonCode code() {
      return failure.code();
    }

    @Override
    public String message() {
      return "%s. That is the same error%s, for the %s time"
          .formatted(
              failure.message(), step == null ? "" : " at " + step, MessageText.ordinal(times));
    }
  }

  private static @Nullable ProgramError ifUnexplained(
      @Nullable Termination end, @Nullable ProgramError error) {
    return end != null && ContainerExitText.isUnexplained(end) ? error : null;
  }

  private static ProgramError summarize(@Nullable Termination end, @Nullable ProgramError error) {
    if (error != null) {
      return error;
    }
    return end == null
        ? new ProgramError(ReasonCode.POD_FAILED, "")
        : new ProgramError(ContainerExitText.codeOf(end), ContainerExitText.describe(end));
  }
}
