package io.coxswain.model.observed;

import io.coxswain.model.status.ReasonCode;
import java.time.Instant;
import java.util.List;

/**
 * What the API server said of the object that a job refers to, in the form in which the job's
 * status takes it.
 *
 * @param snapshot the object's {@code spec} as JSON, or empty if it has not been read
 */
public record ReferenceLookup(String snapshot, List<ObservedWait> waits) {
  public static final ReferenceLookup NONE = new ReferenceLookup("", List.of());

  /** The job still waits, since it can be read only once the snapshot has been stored. */
  public static ReferenceLookup found(ObjectReference object, String snapshot) {
    return new ReferenceLookup(
        snapshot, List.of(new ObservedWait(ReasonCode.STARTING, "Starting from " + object, null)));
  }

  /** The problem is empty if the object does not exist. */
  public static ReferenceLookup unavailable(
      ObjectReference object, String problem, Instant retryAt) {
    String why = problem.isEmpty() ? "does not exist" : "cannot be used: " + problem;
    return new ReferenceLookup(
        "",
        List.of(
            new ObservedWait(
                ReasonCode.REFERENCE_MISSING,
                "Waiting for " + object + ", which " + why,
                retryAt)));
  }

  public boolean isFound() {
    return !snapshot.isEmpty();
  }

  public String snapshotOr(String stored) {
    return isFound() ? snapshot : stored;
  }
}
