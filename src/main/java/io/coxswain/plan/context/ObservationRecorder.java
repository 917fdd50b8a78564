package io.coxswain.plan.context;

import io.coxswain.model.observed.ObservedPod;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Records in the recovery status what must be remembered of objects after they are gone. */
final class ObservationRecorder {
  private ObservationRecorder() {}

  static PlanContext record(PlanContext context) {
    PlanContext recorded =
        context.update(
            status -> {
              context.currentPods().stream()
                  .filter(pod -> pod.incarnation().attempt() >= context.attempt().number())
                  .forEach(pod -> status.attempt().recordPod(pod, context.now()));
              status.setSnapshot(
                  context.observed().reference().snapshotOr(context.recovery().snapshot()));
              status.setMissingNodes(missingNodes(context));
            });
    boolean allHaveJustRun =
        !recorded.attempt().underWay()
            && context.job().isRunnable()
            && recorded.attempt().ran().covers(context.workload());
    return allHaveJustRun ? recorded.update(status -> status.attempt().markUnderWay()) : recorded;
  }

  /** A node that does not exist has no timestamp, so the job stores when it first missed it. */
  private static Map<String, Instant> missingNodes(PlanContext context) {
    Map<String, Instant> missing = new HashMap<>();
    for (ObservedPod pod : context.children().pods()) {
      if (!pod.gone()
          && (!pod.state().phase().isFinal() || pod.isDeleting())
          && context.observed().nodes().isMissing(pod.node())) {
        missing.put(
            pod.node(), context.recovery().missingNodes().getOrDefault(pod.node(), context.now()));
      }
    }
    return missing;
  }
}
