package io.coxswain.plan.recovery;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.RestartMode;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.ContainerRestartCount;
import io.coxswain.plan.lifecycle.ReplicaEndRecorder;
import io.coxswain.plan.reason.InPlaceReason;
import io.coxswain.plan.reason.LauncherReason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records restarts in the recovery status: the retired pods, the retry delay and the history. */
final class RestartRecorder {
  private static final Duration MAX_DELAY = Duration.ofMinutes(5);

  /** A replacement that stays up for this long resets the delay. */
  private static final Duration HEALTHY_AFTER = Duration.ofMinutes(10);

  private RestartRecorder() {}

  static PlanContext replace(PlanContext context, Replacements replacements) {
    PlanContext ended =
        ReplicaEndRecorder.record(
            context,
            Stream.concat(replacements.tolerated().stream(), replacements.unrecoverable().stream())
                .toList());
    List<ReplicaResult> replaced = replacements.replaced();
    if (replaced.isEmpty()) {
      return ended;
    }
    // The disruptions that came before any failure are recorded first. Their replicas then count as
    // late, so the failures that follow from them are not counted as futile.
    int disruptions =
        (int) replaced.stream().takeWhile(result -> !result.countsAsFailure()).count();
    PlanContext retired =
        retire(
            retire(ended, replaced.subList(0, disruptions)),
            replaced.subList(disruptions, replaced.size()));
    return retired.update(
        status -> replaced.forEach(result -> addToHistory(context, status, result)));
  }

  /** Replaces every live pod for one cause, which costs at most one retry. */
  static PlanContext replaceLivePods(PlanContext context, ReplicaResult cause) {
    FutileRestartPolicy futileRestarts = new FutileRestartPolicy(context);
    return context.update(
        status -> {
          context
              .livePods()
              .forEach(pod -> retire(context, futileRestarts, status, pod.replica(), cause));
          addToHistory(context, status, cause);
        });
  }

  static PlanContext beginNextAttempt(PlanContext context, RestartCause cause, int quickFailures) {
    return beginNextAttempt(
        context, cause, quickFailures, delayAfter(context.attempt().delay(), context.now()));
  }

  static PlanContext beginNextAttempt(
      PlanContext context, RestartCause cause, int quickFailures, RetryDelay delay) {
    return context.update(
        status -> {
          for (ObservedPod pod : context.livePods()) {
            if (!GangMembers.mayHaveCrashedForLostMember(context, pod)) {
              status.addContainerRestarts(ContainerRestartCount.toStore(context, pod.replica()));
            }
          }
          addToHistory(context, status, cause, FailureSeries.ofGang(context));
          if (cause.reason() instanceof InPlaceReason.WrapperUnusable unusable) {
            status.setRestartMode(RestartMode.fallingBack(unusable.fallback()));
          }

          status.attempt().beginNext(context.workload(), delay, cause.charged(), quickFailures);
        });
  }

  /** Deleting the pod of a tolerated failure is how a user asks for another. */
  static PlanContext retireDeletedFailures(PlanContext context) {
    List<Replica> deleted =
        context.attempt().failed().members().stream()
            .filter(replica -> context.podOf(replica).filter(pod -> !pod.gone()).isEmpty())
            .toList();
    return deleted.isEmpty()
        ? context
        : context.update(status -> deleted.forEach(status.attempt()::retire));
  }

  private static PlanContext retire(PlanContext context, List<ReplicaResult> results) {
    FutileRestartPolicy futileRestarts = new FutileRestartPolicy(context);
    return context.update(
        status ->
            results.forEach(
                result -> retire(context, futileRestarts, status, result.replica(), result)));
  }

  private static void retire(
      PlanContext context,
      FutileRestartPolicy futileRestarts,
      RecoveryStatusBuilder status,
      Replica replica,
      ReplicaResult cause) {
    ReplicaHistory history = context.attempt().historyOf(replica);
    status.addContainerRestarts(ContainerRestartCount.toStore(context, replica));
    status
        .attempt()
        .retire(
            replica,
            delayAfter(history.delay(), context.now()),
            futileRestarts.countForReplica(replica, cause),
            cause.countsAsFailure());
  }

  private static void addToHistory(
      PlanContext context, RecoveryStatusBuilder status, ReplicaResult cause) {
    addToHistory(
        context, status, RestartCause.of(cause), FailureSeries.ofReplica(context, cause.replica()));
  }

  private static void addToHistory(
      PlanContext context, RecoveryStatusBuilder status, RestartCause cause, FailureSeries series) {
    if (cause.reason() instanceof LauncherReason) {
      // One fault makes one entry, and the loss of the worker has made it.
      return;
    }
    status.addRestart(
        new Restart(
            context.now().truncatedTo(ChronoUnit.SECONDS),
            cause.pod().name(),
            cause.pod().node(),
            cause.reason().code(),
            cause.reason().message(),
            context.attempt().number(),
            cause.charged(),
            "",
            cause.error(),
            series.step(),
            cause.charged() ? series.repeatsOf(cause.error()) : 0,
            context.attempt().startTime()));
    if (cause.limited() == KubeletDisruption.EVICTION) {
      status.addFreeEviction();
    } else if (cause.limited() == KubeletDisruption.REJECTION) {
      status.addFreeRejection();
    }
  }

  /** The first restart has no delay. Those that follow wait 1 s, 2 s, 4 s and so on. */
  private static RetryDelay delayAfter(@Nullable RetryDelay previous, Instant now) {
    int streak =
        previous != null && now.isBefore(previous.until().plus(HEALTHY_AFTER))
            ? previous.streak()
            : 0;
    return new RetryDelay(
        streak + 1, streak == 0 ? now : now.plus(Durations.backOff(streak, MAX_DELAY)));
  }
}
