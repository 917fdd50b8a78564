package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus.Counts;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts each role's active, succeeded and failed pods, for {@code status.replicaStatuses}. */
public final class ReplicaCounts {
  private ReplicaCounts() {}

  static Map<String, Counts> of(PlanContext context, JobState state) {
    Map<String, Integer> active = new HashMap<>();
    podsHoldingResources(context)
        .filter(pod -> pod.deletion() == null || !context.hasPassed(pod.deletion().deadline()))
        .forEach(pod -> active.merge(pod.replica().role(), 1, Integer::sum));
    Job job = context.job();
    Map<String, Counts> counts = new TreeMap<>();
    for (Role role : job.workload().roles()) {
      counts.put(
          role.name(),
          new Counts(
              state == JobState.SUCCEEDED ? 0 : active.getOrDefault(role.key(), 0),
              context.attempt().succeeded().count(role),
              context.attempt().failed().count(role),
              job.spec().scalable() ? Labels.selector(job.id(), role) : "",
              null));
    }
    return counts;
  }

  /**
   * A pod stops being active at the end of its grace period, because the kubelet of a dead node
   * never confirms that it has stopped. The counts change then, with no event.
   */
  public static List<FollowUp> followUps(PlanContext context) {
    return podsHoldingResources(context)
        .flatMap(pod -> Stream.ofNullable(pod.deletion()))
        .filter(deletion -> !context.hasPassed(deletion.deadline()))
        .<FollowUp>map(deletion -> new FollowUp.RequeueAt(deletion.deadline()))
        .toList();
  }

  /** A retired pod is among these until it is gone, because Kueue waits for that. */
  private static Stream<ObservedPod> podsHoldingResources(PlanContext context) {
    AttemptStatus attempt = context.attempt();
    return context.children().pods().stream()
        .filter(pod -> runs(pod) && (attempt.isRetired(pod) || !attempt.hasEnded(pod.replica())));
  }

  /** A pod that restarts in place holds its resources between two runs too. */
  private static boolean runs(ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    return pod.isRunning()
        || (wrapper != null
            && !pod.gone()
            && !wrapper.podHasEnded()
            && (wrapper.hasStarted() || wrapper.command().run() > 0));
  }
}
