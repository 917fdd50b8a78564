package io.coxswain.plan.reason;

import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Durations;
import java.time.Duration;

/** Why a pod that was meant to restart in place is replaced. */
public interface InPlaceReason extends Reason {

  /** The wrapper does not work in the pod's image, so the job gets new pods from now on. */
  record WrapperUnusable(PodLocation pod, boolean hasShell) implements InPlaceReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.IN_PLACE_UNAVAILABLE;
    }

    @Override
    public String message() {
      return pod + " cannot restart in place, because " + cause("its image");
    }

    /** The same, as a clause about the job. */
    public String fallback() {
      return cause("the image of pod " + pod.name());
    }

    private String cause(String image) {
      return hasShell
          ? image + " lacks the container's command or a usable sleep, or its disk is full"
          : image + " has no " + WrapperState.SHELL;
    }
  }

  /** A restart in place has taken too long, or is going to. */
  record Late(PodLocation pod, Delay delay, Duration time) implements InPlaceReason {
    @Override
    public ReasonCode code() {
      return ReasonCode.IN_PLACE_TIMEOUT;
    }

    @Override
    public String message() {
      String what =
          switch (delay) {
            case STOP -> "its program did not stop within ";
            case START -> "its kubelet did not restart it within ";
            case BACK_OFF -> "its kubelet would restart it only after a back-off of ";
          };
      return pod + " is replaced, because " + what + Durations.format(time);
    }
  }

  /** What a {@link Late} restart waits for. */
  enum Delay {
    STOP,
    START,
    BACK_OFF
  }
}
