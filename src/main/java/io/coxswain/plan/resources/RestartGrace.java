package io.coxswain.plan.resources;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.util.Optional;

/** Implements {@code restart-grace}: the time between SIGTERM and SIGKILL for a retired pod. */
final class RestartGrace {
  private static final Duration IN_PLACE_DEFAULT = Duration.ofSeconds(5);

  /** With no grace period, a delete would not wait for the pod to stop. */
  private static final Duration MIN_FOR_DELETE = Duration.ofSeconds(1);

  private RestartGrace() {}

  static Duration inPlace(PlanContext context, ObservedPod pod) {
    return context
        .job()
        .setting(Setting.RESTART_GRACE)
        .or(() -> context.roleOf(pod.replica()).map(role -> role.template().gracePeriod()))
        .orElse(IN_PLACE_DEFAULT);
  }

  /** Empty if the pod's own period applies, as it does in a suspension or a scale-down. */
  static Optional<Duration> forDelete(PlanContext context, ObservedPod pod) {
    AttemptStatus attempt = context.attempt();
    boolean restarts =
        pod.incarnation().attempt() < attempt.number()
            ? attempt.delay() != null
            : attempt.historyOf(pod.replica()).delay() != null;
    if (!restarts || context.job().runPolicy().suspend()) {
      return Optional.empty();
    }
    Optional<Duration> grace =
        pod.wrapper() == null
            ? context.job().setting(Setting.RESTART_GRACE)
            : Optional.of(inPlace(context, pod));
    return grace.map(period -> Durations.max(period, MIN_FOR_DELETE));
  }
}
