package io.coxswain.plan.reason;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.status.ReasonCode;
import org.jspecify.annotations.Nullable;

/**
 * A cause, with the data that describes it. Policies pass reasons around and test their types or
 * codes. Only the classes of this package turn them into sentences.
 */
public interface Reason {

  ReasonCode code();

  /** The sentence for the job's owner, with no full stop at the end. */
  String message();

  /** A reason that was read back from a job's status. Earlier releases stored no code. */
  static Reason stored(@Nullable ReasonCode code, String message) {
    return new Stored(requireNonNullElse(code, ReasonCode.UNKNOWN), message);
  }

  /** A reason whose sentence an earlier pass has already written. */
  record Stored(ReasonCode code, String message) implements Reason {}
}
