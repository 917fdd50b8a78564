package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.failure.VictimPolicy;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.Reason;
import io.coxswain.plan.recovery.LateReplicas.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code max-restarts-without-progress}. A program that fails soon after each start, or
 * at the same step each time, has a bug. One that fails once a day has bad luck and should go on.
 *
 * <p>Failures are counted for the gang as a whole, and separately for each replica that restarts
 * alone. So many replicas of a wide job can each fail once.
 */
public final class FutileRestartPolicy {
  /** Where no steps are known, a run that lasted this long is taken to have made progress. */
  private static final Duration QUICK = Duration.ofMinutes(10);

  /** The delays before this many restarts add up to over eight minutes, enough to pull an image. */
  private static final int RESTARTS_FOR_AN_IMAGE_PULL = 10;

  private final PlanContext context;

  /** All replicas of a wide job may fail together, so these are worked out at most once. */
  private @Nullable LateReplicas lateReplicas;

  private @Nullable FailureSeries gangFailures;

  public FutileRestartPolicy(PlanContext context) {
    this.context = context;
  }

  /**
   * Notes that a failure is a repeat, and makes a retryable one permanent if it is one too many.
   */
  public ReplicaResult reclassify(ReplicaResult failure, boolean restartsGang) {
    if (!failure.is(Verdict.RETRYABLE)) {
      return failure;
    }
    FailureSeries series = seriesOf(failure.replica(), restartsGang);
    ReplicaResult result =
        failure.withReason(series.withRepeats(failure.reason(), failure.errorSummary()));
    int before =
        restartsGang
            ? context.attempt().quickFailures()
            : context.attempt().historyOf(result.replica()).quickFailures();
    // A limit that was lowered below the count must not turn an excused failure into the last one.
    int count = exceedsLimit(before + 1) ? countAfter(before, result, restartsGang) : 0;
    return count > before
        ? result.withVerdict(Verdict.PERMANENT, tooMany(result.reason(), count, series))
        : result;
  }

  /** The gang's count once it has restarted for a cause. */
  int countForGang(ReplicaResult cause) {
    return countAfter(context.attempt().quickFailures(), cause, true);
  }

  /** A replica's count once its pod has been replaced for a cause. */
  int countForReplica(Replica replica, ReplicaResult cause) {
    return countAfter(context.attempt().historyOf(replica).quickFailures(), cause, false);
  }

  /** A replica's count once its kubelet has retried these exits. */
  int countForReplica(ContainerExit exit) {
    ObservedPod pod = exit.pod();
    int before = context.attempt().historyOf(pod.replica()).quickFailures();
    if (limit().isEmpty() || !exit.isCountedFailure(context)) {
      return 0;
    }
    if (isExcusedByLatePeer(pod.replica(), false)) {
      return before;
    }
    return switch (FailureSeries.ofExit(context, exit).advance(before)) {
      case FURTHEST -> 1;
      case PARTIAL -> Math.max(1, before);
      case NONE -> before + 1;
      case UNKNOWN -> countByTime(before, exit);
    };
  }

  /** The job's failure, if these exits are too many. */
  Optional<JobOutcome> outcomeOf(ContainerExit exit) {
    Replica replica = exit.pod().replica();
    int count = countForReplica(exit);
    if (!exceedsLimit(count) || count <= context.attempt().historyOf(replica).quickFailures()) {
      return Optional.empty();
    }
    FailureSeries series = FailureSeries.ofExit(context, exit);
    ContainerExit blamed = VictimPolicy.culpritOf(context, exit);
    Reason failure =
        blamed.equals(exit)
            ? series.withRepeats(exit.reason(), exit.reason().inShort().summary())
            : blamed.reason();
    return Optional.of(
        JobOutcome.failed(context.now(), tooMany(failure, count, series))
            .blaming(blamed.pod().name()));
  }

  /**
   * Only getting further than every failure of the series starts the count afresh. Otherwise a job
   * that keeps no checkpoint, and fails at random steps, would be retried for ever.
   */
  private int countAfter(int before, ReplicaResult cause, boolean restartsGang) {
    if (limit().isEmpty()) {
      return 0;
    }
    int added =
        cause.is(Verdict.RETRYABLE) && !isExcusedByLatePeer(cause.replica(), restartsGang) ? 1 : 0;
    return switch (seriesOf(cause.replica(), restartsGang).advance(before)) {
      case FURTHEST -> added;
      case PARTIAL -> Math.max(added, before);
      case NONE -> before + added;
      case UNKNOWN ->
          context
                  .podOf(cause.replica())
                  .filter(pod -> !isQuick(startOf(pod), cause.time()))
                  .isPresent()
              ? 0
              : before + added;
    };
  }

  private int countByTime(int before, ContainerExit exit) {
    if (isQuick(exit.pod().created(), context.now())) {
      return before + exit.unrecorded();
    }
    Termination last = exit.termination();
    if (last != null
        && last.started() != null
        && last.time() != null
        && isQuick(last.started(), last.time())) {
      // The pod's status shows only the last run, and any run that was missed may have been long.
      return exit.unrecorded() == 1 ? before + 1 : 1;
    }
    return 0;
  }

  private FailureSeries seriesOf(Replica replica, boolean restartsGang) {
    if (!restartsGang) {
      return FailureSeries.ofReplica(context, replica);
    }
    if (gangFailures == null) {
      gangFailures = FailureSeries.ofGang(context);
    }
    return gangFailures;
  }

  /**
   * A replica may fail only because a peer has not started. But a gang restart gives that peer a
   * new pod, so a program that fails at once would be excused every time. In a gang, a peer is
   * therefore an excuse only while it has no node, or for as long as it may be pulling its image.
   */
  private boolean isExcusedByLatePeer(Replica replica, boolean restartsGang) {
    if (lateReplicas == null) {
      lateReplicas = LateReplicas.of(context);
    }
    if (!restartsGang) {
      return lateReplicas.hasPeerUpTo(Stage.INITIALIZING, replica);
    }
    RetryDelay delay = context.attempt().delay();
    boolean mayBePulling = delay == null || delay.streak() < RESTARTS_FOR_AN_IMAGE_PULL;
    return lateReplicas.hasPeerUpTo(mayBePulling ? Stage.CREATING : Stage.UNPLACED, replica);
  }

  private Instant startOf(ObservedPod pod) {
    return context
        .roleOf(pod.replica())
        .flatMap(role -> pod.state().container(role.template().mainContainer()))
        .map(Container::started)
        .or(() -> pod.state().initContainers().stream().findFirst().map(Container::started))
        .orElse(pod.created());
  }

  /** A job's own {@code backoffLimit} replaces a default of this limit, but not an annotation. */
  private OptionalInt limit() {
    Job job = context.job();
    boolean annotated =
        job.spec().settings().origin(Setting.MAX_RESTARTS_WITHOUT_PROGRESS)
            == Settings.Origin.ANNOTATION;
    return annotated || job.runPolicy().backoffLimit() == null
        ? job.setting(Setting.MAX_RESTARTS_WITHOUT_PROGRESS)
        : OptionalInt.empty();
  }

  private boolean exceedsLimit(int failuresInARow) {
    return failuresInARow > limit().orElse(Integer.MAX_VALUE);
  }

  private static boolean isQuick(Instant start, Instant end) {
    return end.isBefore(start.plus(QUICK));
  }

  private static Reason tooMany(Reason failure, int count, FailureSeries series) {
    return new OutcomeReason.RepeatedFailures(failure, count, series.step() == null ? QUICK : null);
  }
}
