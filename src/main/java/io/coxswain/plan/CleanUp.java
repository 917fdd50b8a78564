package io.coxswain.plan;

import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Child;
import io.coxswain.job.CleanPodPolicy;
import io.coxswain.job.Job;
import io.coxswain.job.Ledger;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.RestartPolicy;
import java.util.List;
import java.util.Set;

/** What a finished job no longer needs, by {@code cleanPodPolicy}. */
final class CleanUp {
  private CleanUp() {}

  static List<Action> of(Job job, List<Child> children) {
    Ledger ledger = job.status().ledger();
    CleanPodPolicy asked = job.runPolicy().cleanPodPolicy();
    CleanPodPolicy policy =
        ledger.released() && asked == CleanPodPolicy.NONE ? CleanPodPolicy.RUNNING : asked;
    Journal journal = new Journal(ledger);
    List<Child> own =
        children.stream()
            .filter(child -> child.owner().equals(job.id().uid()) && !child.isDeleting())
            .toList();
    Set<String> keptPods =
        own.stream()
            .filter(child -> child instanceof Pod pod && keeps(job, journal, policy, pod))
            .map(Child::name)
            .collect(toSet());
    return own.stream()
        .filter(
            child ->
                switch (child.kind()) {
                  case POD -> !keptPods.contains(child.name());
                  case SERVICE -> policy != CleanPodPolicy.NONE && !keptPods.contains(child.name());
                  case VOLCANO_GROUP, PLUGIN_GROUP, AUTOSCALER -> true;
                })
        .<Action>map(Action.Delete::of)
        .toList();
  }

  private static boolean keeps(Job job, Journal journal, CleanPodPolicy policy, Pod pod) {
    // The outcome was stored with every pod then known. Any other is a create that landed late.
    boolean late = job.status().coxswain() != null && !journal.launched().contains(pod.replica());
    if (journal.isRetired(pod) || (late && !hasStopped(pod))) {
      return false;
    }
    return policy == CleanPodPolicy.NONE || (policy == CleanPodPolicy.RUNNING && hasStopped(pod));
  }

  /**
   * The phase follows the containers by a second or two, in which the job may already have ended.
   */
  private static boolean hasStopped(Pod pod) {
    List<PodState.Container> containers = pod.state().containers();
    return pod.state().phase().isFinal()
        || (!containers.isEmpty()
            && containers.stream()
                .allMatch(container -> staysDown(container, pod.restartPolicy())));
  }

  private static boolean staysDown(PodState.Container container, RestartPolicy policy) {
    return container.ended() != null
        && (policy == RestartPolicy.NEVER
            || (policy == RestartPolicy.ON_FAILURE && container.ended().code() == 0));
  }
}
