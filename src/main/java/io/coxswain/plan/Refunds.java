package io.coxswain.plan;

import io.coxswain.job.Pod;
import io.coxswain.plan.Ending.Verdict;
import java.util.Optional;

/** Gives a gang its retry back if the last attempt's pods show, late, that it was disrupted. */
final class Refunds {
  private Refunds() {}

  static void grant(Pass pass) {
    if (!pass.journal().isRefundable() || !Disruptions.areFree(pass.job())) {
      return;
    }
    for (Pod pod : pass.children().pods()) {
      if (pod.incarnation().attempt() != pass.journal().attempt() - 1
          || !pass.job().isInGang(pod.replica())
          || Allowance.of(pod).isPresent()) {
        continue;
      }
      Exit exit =
          pass.job()
              .workload()
              .role(pod.replica().role())
              .flatMap(role -> Exit.of(pod.state(), pod.restartPolicy(), role.template()))
              .orElse(null);
      Optional<Ending> disruption =
          Disruptions.marked(pod, exit)
              .map(what -> Verdicts.ending(pass, Verdict.DISRUPTED, pod, exit, what))
              .or(() -> Disruptions.cutOff(pass, pod, exit));
      if (disruption.isPresent()) {
        pass.journal().refund(disruption.get());
        return;
      }
    }
  }
}
