package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.status.AttemptStatus.Delay;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import io.coxswain.plan.reason.Obstacle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Creates the pods and Services that a job lacks, as far as nothing stands in the way. */
public final class PodCreation {

  /** A wide job is launched over several passes, so that it reports and reacts meanwhile. */
  private static final int PODS_AT_ONCE = 256;

  private final PlanContext pass;
  private final Job job;
  private final List<ChildAction.Create> services = new ArrayList<>();
  private final List<ChildAction.Create> pods = new ArrayList<>();

  private PodCreation(PlanContext pass) {
    this.pass = pass;
    this.job = pass.job();
  }

  public static void createMissing(PlanContext pass) {
    if (PodGroups.admits(pass)
        && pass.journal().held().isEmpty()
        && !FinishTimeoutPolicy.hasBegun(pass)) {
      new PodCreation(pass).run();
    }
  }

  /** Plans creates in the order given, minding what the API server said to the last. */
  static void create(PlanContext pass, List<ChildAction.Create> creates) {
    CreateRefusal refusal = pass.seen().refusal();
    if (refusal == null || creates.isEmpty()) {
      creates.forEach(pass::act);
      return;
    }
    pass.blockedBy(Obstacle.REFUSAL, refusal::toString);
    if (!pass.reached(refusal.retryAt())) {
      return;
    }
    // Until the refused child goes through, there is no point in asking for the others.
    Optional<ChildAction.Create> refused =
        creates.stream()
            .filter(
                create -> create.kind() == refusal.kind() && create.name().equals(refusal.name()))
            .findFirst();
    if (refused.isPresent() && refusal.cause() != CreateRefusal.Cause.NAME_TAKEN) {
      pass.act(refused.get());
    } else {
      creates.forEach(pass::act);
    }
  }

  private void run() {
    adoptOrphanedPods();
    boolean mayStartPods = attemptMayBegin();
    boolean sharedServiceIsFree =
        !job.sharesService() || ensureService(job.id().name(), () -> ServiceManifest.shared(job));
    List<Role> open = StartOrderPolicy.openRoles(pass);
    for (Role role : job.workload().roles()) {
      boolean clear =
          role.members().stream().noneMatch(this::needsPod) || OldPodLimit.allow(pass, role);
      for (Replica replica : role.members()) {
        if (pods.size() == PODS_AT_ONCE) {
          break;
        }
        boolean served =
            job.sharesService()
                ? sharedServiceIsFree
                : ensureService(
                    job.id().nameOf(replica), () -> ServiceManifest.of(job, role, replica));
        if (!needsPod(replica)) {
          continue;
        }
        if (!open.contains(role)) {
          pass.blockedBy(
              Obstacle.START_ORDER,
              () -> role.name() + " starts once " + open.get(open.size() - 1).name() + " is Ready");
        } else if (served
            && mayStartPods
            && isFree(replica)
            && clear
            && hasWaited(pass.journal().delayOf(replica))) {
          PodIncarnation incarnation = pass.journal().incarnationOf(replica);
          pods.add(
              new ChildAction.Create(
                  ChildKind.POD,
                  job.id().nameOf(replica),
                  () -> PodManifest.of(job, role, replica, incarnation)));
        }
      }
    }
    if (job.isGang()
        && !pods.isEmpty()
        && pass.journal().attempt() > 0
        && pass.journal().launched().isEmpty()) {
      pass.presumeNoOtherPods();
    }
    create(pass, Stream.concat(services.stream(), pods.stream()).toList());
  }

  /**
   * A gang stops looking at the first name that is taken, but all its orphans are adopted at once.
   */
  private void adoptOrphanedPods() {
    for (ChildResource child : pass.seen().children()) {
      if (child instanceof ObservedPod pod
          && OrphanAdoption.isOrphan(pod)
          && job.workload().includes(pod.replica())
          && pod.name().equals(job.id().nameOf(pod.replica()))
          && needsPod(pod.replica())) {
        OrphanAdoption.adoptOrAwait(pass, pod);
      }
    }
  }

  private boolean needsPod(Replica replica) {
    return !pass.journal().hasEnded(replica) && !pass.journal().launched().contains(replica);
  }

  /** A gang's new pods would find the old ones at their peers' addresses, so all must be gone. */
  private boolean attemptMayBegin() {
    if (!job.isGang()) {
      return true;
    }
    Optional<ObservedPod> old =
        pass.children().retiredPods().stream()
            .filter(pod -> pod.incarnation().attempt() < pass.journal().attempt())
            .findFirst();
    old.ifPresent(
        pod ->
            pass.blockedBy(
                Obstacle.OLD_POD,
                () ->
                    "Waiting for the pods of the attempt before to go, "
                        + pod.name()
                        + " among them"));
    // Until the new attempt is stored, a create for the last may still land unretired.
    boolean stored = pass.journal().attempt() == job.status().ledger().attempt().number();
    boolean begins = pass.journal().launched().isEmpty();
    return old.isEmpty()
        && stored
        && job.workload().replicas().stream()
            .filter(replica -> needsPod(replica) && (begins || job.isInGang(replica)))
            .allMatch(this::isFree)
        && hasWaited(pass.journal().attemptDelay());
  }

  /** Whether a pod that needs this Service may be created. Another job's will soon be collected. */
  private boolean ensureService(String name, Supplier<ObjectNode> manifest) {
    if (!job.workload().hasServices()) {
      return true;
    }
    Optional<ChildResource> holder = pass.children().holderOf(ChildKind.SERVICE, name);
    if (holder.isEmpty()) {
      services.add(new ChildAction.Create(ChildKind.SERVICE, name, manifest));
      return true;
    }
    if (!pass.children().owns(holder.get())) {
      OrphanAdoption.adoptOrAwait(pass, holder.get());
      return true;
    }
    return !holder.get().isDeleting() || waitFor(holder.get());
  }

  private boolean isFree(Replica replica) {
    return pass.children()
        .holderOf(ChildKind.POD, job.id().nameOf(replica))
        .map(this::waitFor)
        .orElse(true);
  }

  private boolean waitFor(ChildResource holder) {
    if (pass.children().owns(holder)) {
      pass.blockedBy(
          Obstacle.OLD_POD,
          () ->
              "Waiting for the old "
                  + holder.kind().kind().name()
                  + " "
                  + holder.name()
                  + " to go");
    } else {
      OrphanAdoption.adoptOrAwait(pass, holder);
    }
    return false;
  }

  private boolean hasWaited(Optional<Delay> delay) {
    if (delay.isEmpty() || pass.reached(delay.get().until())) {
      return true;
    }
    pass.blockedBy(
        Obstacle.RETRY_DELAY,
        () ->
            "Backing off after %d restarts in a row; the retry delay ends at %s"
                .formatted(
                    delay.get().streak(), delay.get().until().truncatedTo(ChronoUnit.SECONDS)));
    return false;
  }
}
