package io.coxswain.plan.resources;

import io.coxswain.model.observed.ObservedWait;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.reason.PendingReason;
import java.util.List;
import java.util.stream.Stream;

/** Passes on to the status what the reconciler says that a job waits for. */
public final class ObservedWaits {
  private ObservedWaits() {}

  public static ChildChanges plan(List<ObservedWait> waits) {
    return new ChildChanges(List.of(), waits.stream().flatMap(ObservedWaits::followUpsOf).toList());
  }

  private static Stream<FollowUp> followUpsOf(ObservedWait wait) {
    return Stream.concat(
        Stream.of(new FollowUp.Pending(new PendingReason.Observed(wait.code(), wait.message()))),
        Stream.ofNullable(wait.retryAt()).map(FollowUp.RequeueAt::new));
  }
}
