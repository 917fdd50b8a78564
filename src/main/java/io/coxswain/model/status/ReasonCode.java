package io.coxswain.model.status;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Why a job is in its state, or why a pod was replaced, in a form that a program can test. The
 * names are public and stored, so none is ever changed. {@code docs/reasons.md} explains each.
 *
 * <p>The metrics select groups of codes by their range, so add a code inside its group.
 */
public enum ReasonCode {
  // A pod or the whole job failed by itself.
  POD_FAILED("PodFailed"),
  PYTHON_EXCEPTION("PythonException"),
  TENSORFLOW_ERROR("TensorFlowError"),
  JAX_ERROR("JaxError"),
  XGBOOST_ERROR("XGBoostError"),
  NCCL_ERROR("NcclError"),
  CUDA_ERROR("CudaError"),
  OUT_OF_MEMORY("OutOfMemory"),
  GPU_OUT_OF_MEMORY("GpuOutOfMemory"),
  DEVICE_FAULT("DeviceFault"),
  KILLED_BY_SIGNAL("KilledBySignal"),
  PEER_LOST("PeerLost"),
  COLLECTIVE_TIMEOUT("CollectiveTimeout"),
  SERVER_EXITED("ServerExited"),
  STALLED("Stalled"),

  // A pod was disrupted.
  PREEMPTED("Preempted"),
  EVICTED("Evicted"),
  DISRUPTED("Disrupted"),
  NODE_PRESSURE("NodePressure"),
  POD_REJECTED("PodRejected"),
  NODE_RESTARTED("NodeRestarted"),
  NODE_LOST("NodeLost"),
  POD_DELETED("PodDeleted"),
  POD_VANISHED("PodVanished"),
  IN_PLACE_UNAVAILABLE("InPlaceUnavailable"),
  IN_PLACE_TIMEOUT("InPlaceTimeout"),
  EXITED_AFTER_DISRUPTION("ExitedAfterDisruption"),

  // A user ended the attempt.
  RESTART_REQUESTED("RestartRequested"),

  // The job has ended.
  COMPLETED("Completed"),
  FINISH_TIMEOUT_EXCEEDED("FinishTimeoutExceeded"),
  INVALID_SPEC("InvalidSpec"),
  INVALID_CHILD("InvalidChild"),
  DEADLINE_EXCEEDED("DeadlineExceeded"),
  START_TIMEOUT_EXCEEDED("StartTimeoutExceeded"),
  BACKOFF_LIMIT_EXCEEDED("BackoffLimitExceeded"),
  REPEATED_FAILURES("RepeatedFailures"),
  FAILED_AFTER_TRAINING("FailedAfterTraining"),

  // The job waits for something.
  FAILURE_HELD("FailureHeld"),
  CREATE_REFUSED("CreateRefused"),
  NODE_NOT_READY("NodeNotReady"),
  FINISHING("Finishing"),
  NAME_TAKEN("NameTaken"),
  ADOPTING("Adopting"),
  REFERENCE_MISSING("ReferenceMissing"),
  QUEUED("Queued"),
  OLD_CHILDREN_REMAIN("OldChildrenRemain"),

  UNSCHEDULABLE("Unschedulable"),
  CONTAINER_WAITING("ContainerWaiting"),
  START_ORDER("StartOrder"),
  LOG_UNREADABLE("LogUnreadable"),

  // Nothing holds the job up.
  STARTING("Starting"),
  RUNNING("Running"),
  FAILURE_TOLERATED("FailureTolerated"),
  SUSPENDED("Suspended"),

  /** The cause was stored without a code, or with one that this release does not know. */
  UNKNOWN("Unknown");

  private final String text;

  ReasonCode(String text) {
    this.text = text;
  }

  /** Whether a pod that failed for this reason is a victim, whose trouble began at a peer. */
  public boolean blamesPeer() {
    return this == PEER_LOST || this == COLLECTIVE_TIMEOUT;
  }

  @JsonCreator
  static ReasonCode parse(String text) {
    for (ReasonCode code : values()) {
      if (code.text.equals(text)) {
        return code;
      }
    }
    return UNKNOWN;
  }

  @JsonValue
  @Override
  public String toString() {
    return text;
  }
}
