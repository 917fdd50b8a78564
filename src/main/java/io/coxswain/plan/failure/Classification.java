package io.coxswain.plan.failure;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The pods that have ended since the status was stored. Each list has the earliest first.
 *
 * @param failed those that did not succeed, whether they failed by themselves or were disrupted
 * @param containerExits the exits that kubelets have retried, in pods that go on
 * @param postponed some pods have failed or been lost, but get no verdict until the spec is valid
 *     again
 */
public record Classification(
    List<ReplicaResult> succeeded,
    List<ReplicaResult> failed,
    List<ContainerExit> containerExits,
    boolean postponed,
    List<FollowUp> followUps) {

  public static final Classification EMPTY =
      new Classification(List.of(), List.of(), List.of(), false, List.of());

  public Classification withFailed(List<ReplicaResult> results) {
    return new Classification(succeeded, results, containerExits, postponed, followUps);
  }

  /** Adds a result that is no earlier than the others. */
  public Classification plusFailed(ReplicaResult latest) {
    return withFailed(Stream.concat(failed.stream(), Stream.of(latest)).toList());
  }

  public Classification asPostponed() {
    return new Classification(succeeded, failed, containerExits, true, followUps);
  }

  /** The live pods that are not among the failed ones. */
  public List<ObservedPod> survivingPods(PlanContext context) {
    Set<Replica> ended = failed.stream().map(ReplicaResult::replica).collect(toSet());
    return context.livePods().stream().filter(pod -> !ended.contains(pod.replica())).toList();
  }
}
