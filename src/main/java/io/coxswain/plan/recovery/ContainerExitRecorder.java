package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.TrainingStep;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.lifecycle.ContainerRestartCount;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.Reason;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the restarts that kubelets have made to the job's history and counts. */
final class ContainerExitRecorder {
  /** The history keeps no more, so a count that a pod only claims costs no more than this. */
  private static final int MAX_ENTRIES_PER_POD = 10;

  private ContainerExitRecorder() {}

  static PlanContext record(PlanContext context, List<ContainerExit> exits) {
    if (exits.isEmpty()) {
      return context;
    }
    FutileRestartPolicy futileRestarts = new FutileRestartPolicy(context);
    return context.update(
        status -> {
          // Victims go first, so that they cannot push their culprit out of the history.
          for (ContainerExit exit :
              exits.stream().sorted(comparing(each -> !each.isVictim())).toList()) {
            entriesFor(context, exit).forEach(status::addRestart);
            status
                .attempt()
                .recordContainerExits(
                    exit.pod().replica(),
                    exit.isOfInitContainer(),
                    exit.total(),
                    futileRestarts.countForReplica(exit));
          }
        });
  }

  /** A pod's status describes only its last exit, so any that were missed have no details. */
  private static List<Restart> entriesFor(PlanContext context, ContainerExit exit) {
    FailureReason.ContainerRestarted reason = exit.reason();
    Reason missed =
        new FailureReason.ContainerRestarted(reason.pod(), reason.container(), null, null);
    List<Restart> entries =
        new ArrayList<>(
            Collections.nCopies(
                Math.min(exit.unrecorded(), MAX_ENTRIES_PER_POD) - 1,
                entry(context, exit, missed, "", null, 0)));
    FailureSeries series = FailureSeries.ofExit(context, exit);
    String error = exit.isCountedFailure(context) ? reason.inShort().summary() : "";
    entries.add(
        entry(
            context,
            exit,
            series.withRepeats(reason, error),
            error,
            series.step(),
            series.repeatsOf(error)));
    return entries;
  }

  private static Restart entry(
      PlanContext context,
      ContainerExit exit,
      Reason reason,
      String error,
      @Nullable TrainingStep step,
      int repeats) {
    ObservedPod pod = exit.pod();
    return new Restart(
        context.now().truncatedTo(ChronoUnit.SECONDS),
        pod.name(),
        pod.node(),
        reason.code(),
        reason.message(),
        context.attempt().number(),
        context.roleOf(pod.replica()).filter(ContainerRestartCount::isCharged).isPresent(),
        exit.log().container(),
        error,
        step,
        repeats,
        context.attempt().startTime());
  }
}
