package io.coxswain.plan.context;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.plan.reason.PendingReason;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Something that a policy needs beside its answer. Policies return follow-ups and never act on
 * them, and the planner gathers those of all phases into the plan.
 */
public sealed interface FollowUp {

  /** The answer changes at this time even if nothing else does, so the job is planned again. */
  record RequeueAt(Instant time) implements FollowUp {}

  /** The job is held up, and its status should say why. */
  record Pending(PendingReason reason) implements FollowUp {}

  /** The answer depends on the lines and steps in a log, which the next pass will see. */
  record ReadLog(LogRequest request) implements FollowUp {}

  /** The answer depends on the error in a failed container's log. */
  record DiagnoseLog(LogRequest request) implements FollowUp {}

  /**
   * A run has ended, and these logs show how far training had got.
   *
   * @param trigger identifies that end, so that the logs are read once for it
   */
  record ReadLastStep(String trigger, List<LogRequest> requests) implements FollowUp {}

  /**
   * Nothing may be decided yet. The job is planned again at this time, unless it is woken first.
   */
  record DeferUntil(Instant time) implements FollowUp {}

  /** The answer rests on a pod's absence from the cache, which the API server must confirm. */
  record ConfirmGone(String pod) implements FollowUp {}

  /** The API server must confirm that the job has no pod that the cache lacks. */
  record ConfirmNoOtherPods() implements FollowUp {}

  /** The status must list this replica as requested before its pod is created. */
  record RecordRequest(Replica replica) implements FollowUp {}

  /** The follow-ups of one type, in order. */
  static <T extends FollowUp> Stream<T> select(List<FollowUp> followUps, Class<T> type) {
    return followUps.stream().filter(type::isInstance).map(type::cast);
  }

  static List<FollowUp> concat(List<FollowUp> first, List<FollowUp> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
