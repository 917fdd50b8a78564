package io.coxswain.plan;

import io.coxswain.job.Attempt;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.Replica;
import io.coxswain.job.Role;
import io.coxswain.job.State;
import io.coxswain.plan.Ending.Verdict;
import java.util.List;
import java.util.Optional;

/** Questions about the replicas whose loss restarts the whole job. */
final class Gang {
  /** A program that ends before all its pods can be created looks the same, and must not loop. */
  private static final int UNRECORDED_LOSSES = 2;

  private Gang() {}

  /** Whether a setback concerns all replicas, or only its own. */
  static boolean isAffectedBy(Pass pass, Ending ending) {
    if (pass.journal().failed().contains(ending.replica())) {
      // A failure that was being held has turned out to be a disruption.
      return true;
    }
    return pass.job().isInGang(ending.replica())
        && !ending.is(Verdict.TOLERATED)
        && !gaveUpWaiting(pass, ending);
  }

  /** The members that have no verdict yet and may be training. */
  static List<Pod> runningMembers(Pass pass, Review review) {
    return review.unjudgedPods(pass).stream()
        .filter(pod -> pass.job().isInGang(pod.replica()) && mayBeRunning(pass, pod))
        .toList();
  }

  /** The first of some pods whose node has stopped being Ready, as a disruption. */
  static Optional<Ending> firstCutOff(Pass pass, List<Pod> pods) {
    return Disruptions.areFree(pass.job())
        ? pods.stream().flatMap(pod -> Disruptions.cutOff(pass, pod, null).stream()).findFirst()
        : Optional.empty();
  }

  /**
   * A loss that has no verdict, but must not let a success stand. Many programs save a checkpoint
   * and exit with 0 on all ranks when they lose one.
   */
  static Optional<Ending> lossBeforeSuccess(Pass pass, Review review) {
    if (pass.journal().succeeded().isEmpty()) {
      return Optional.empty();
    }
    return unrecordedLoss(pass)
        .or(
            () ->
                pass.journal()
                    .decidedAt()
                    .flatMap(unused -> firstCutOff(pass, runningMembers(pass, review))));
  }

  /**
   * Pods are created before the status lists them. If no operator ran from then until a member had
   * succeeded, a member with no pod has most likely had one and lost it.
   */
  private static Optional<Ending> unrecordedLoss(Pass pass) {
    Attempt stored = pass.job().status().ledger().attempt();
    if (!stored.ran().isEmpty()
        || pass.seen().refusal() != null
        || !StartOrder.orderOf(pass.job()).isEmpty()
        || pass.job().status().state() == State.RUNNING
        || !Disruptions.areFree(pass.job())
        || pass.journal()
            .attemptDelay()
            .filter(delay -> delay.streak() > UNRECORDED_LOSSES)
            .isPresent()) {
      return Optional.empty();
    }
    for (Role role : pass.job().workload().roles()) {
      for (Replica replica : role.members()) {
        if (pass.job().isInGang(replica) && hasNoTrace(pass, replica)) {
          pass.presumeGone(pass.job().id().nameOf(replica));
          return Optional.of(Verdicts.vanished(pass, role, replica));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean hasNoTrace(Pass pass, Replica replica) {
    Journal journal = pass.journal();
    return !journal.launched().contains(replica)
        && !journal.hasEnded(replica)
        && journal.delayOf(replica).isEmpty();
  }

  /**
   * An init container that waits for a peer gives up after a while. Restarting everything for that
   * would cost the peer its place in the scheduler's queue, so it might never start.
   */
  private static boolean gaveUpWaiting(Pass pass, Ending ending) {
    boolean initFailed =
        ending.isFailure()
            && pass.children().podOf(ending.replica()).filter(Gang::failedInInit).isPresent();
    return initFailed && pass.late().hasMemberBeside(ending.replica());
  }

  private static boolean failedInInit(Pod pod) {
    return !Progress.hasRun(pod)
        && pod.state().initContainers().stream()
            .anyMatch(container -> container.ended() != null && container.ended().failed());
  }

  /** Just after a takeover, the status can know more than the cache. */
  private static boolean mayBeRunning(Pass pass, Pod pod) {
    PodState.Phase phase = pod.state().phase();
    return phase == PodState.Phase.RUNNING
        || (phase == PodState.Phase.PENDING && pass.journal().ran().contains(pod.replica()));
  }
}
