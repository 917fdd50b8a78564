package io.coxswain.plan;

import io.coxswain.job.Pod;
import io.coxswain.job.PodState.Remark;
import io.coxswain.plan.Ending.Verdict;
import java.util.ArrayList;
import java.util.List;

/** A kubelet's evictions for node pressure are free only a few times: the job may be the cause. */
final class Evictions {
  private static final int FREE = 3;

  private Evictions() {}

  /** A pod evicted for exceeding its own limits is also Evicted, but has neither of these signs. */
  static boolean isForNodePressure(Pod pod) {
    Remark verdict = pod.state().verdict();
    Remark mark = pod.state().disruption();
    return verdict != null
        && verdict.reason().equals("Evicted")
        && (verdict.message().contains("The node ")
            || (mark != null && Disruptions.isByKubelet(mark)));
  }

  /** Makes failures of those past the allowance, which only a recorded restart draws on. */
  static List<Ending> ration(Pass pass, List<Ending> endings) {
    int left = FREE - pass.journal().evictions();
    List<Ending> rationed = new ArrayList<>();
    for (Ending ending : endings) {
      rationed.add(ending.evicted() && left-- <= 0 ? charged(ending) : ending);
    }
    return rationed;
  }

  private static Ending charged(Ending eviction) {
    return new Ending(
        Verdict.RETRYABLE,
        eviction.replica(),
        eviction.pod(),
        eviction.node(),
        eviction.time(),
        eviction.cause() + ", after " + FREE + " such evictions that were free");
  }
}
