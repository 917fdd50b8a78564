package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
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

  private final PlanContext context;
  private final Job job;
  private final List<ChildAction.Create> services = new ArrayList<>();
  private final List<ChildAction.Create> pods = new ArrayList<>();

  private PodCreation(PlanContext context) {
    this.context = context;
    this.job = context.job();
  }

  public static void createMissing(PlanContext context) {
    if (PodGroups.admits(context)
        && context.journal().held().isEmpty()
        && !FinishTimeoutPolicy.hasBegun(context)) {
      new PodCreation(context).run();
    }
  }

  /** Plans creates in the order given, minding what the API server said to the last. */
  static void create(PlanContext context, List<ChildAction.Create> creates) {
    CreateRefusal refusal = context.observed().refusal();
    if (refusal == null || creates.isEmpty()) {
      creates.forEach(context::act);
      return;
    }
    context.blockedBy(Obstacle.REFUSAL, refusal::toString);
    if (!context.reached(refusal.retryAt())) {
      return;
    }
    // Until the refused child goes through, there is no point in asking for the others.
    Optional<ChildAction.Create> refused =
        creates.stream()
            .filter(
                create -> create.kind() == refusal.kind() && create.name().equals(refusal.name()))
            .findFirst();
    if (refused.isPresent() && refusal.cause() != CreateRefusal.Cause.NAME_TAKEN) {
      context.act(refused.get());
    } else {
      creates.forEach(context::act);
    }
  }

  private void run() {
    adoptOrphanedPods();
    boolean mayStartPods = attemptMayBegin();
    boolean sharedServiceIsFree =
        !job.sharesService() || ensureService(job.id().name(), () -> ServiceManifest.shared(job));
    List<Role> open = StartOrderPolicy.openRoles(context);
    for (Role role : job.workload().roles()) {
      boolean clear =
          role.members().stream().noneMatch(this::needsPod) || OldPodLimit.allow(context, role);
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
          context.blockedBy(
              Obstacle.START_ORDER,
              () -> role.name() + " starts once " + open.get(open.size() - 1).name() + " is Ready");
        } else if (served
            && mayStartPods
            && isFree(replica)
            && clear
            && hasWaited(context.journal().delayOf(replica))) {
          PodIncarnation incarnation = context.journal().incarnationOf(replica);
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
        && context.journal().attempt() > 0
        && context.journal().launched().isEmpty()) {
      context.presumeNoOtherPods();
    }
    create(context, Stream.concat(services.stream(), pods.stream()).toList());
  }

  /**
   * A gang stops looking at the first name that is taken, but all its orphans are adopted at once.
   */
  private void adoptOrphanedPods() {
    for (ChildResource child : context.observed().children()) {
      if (child instanceof ObservedPod pod
          && OrphanAdoption.isOrphan(pod)
          && job.workload().includes(pod.replica())
          && pod.name().equals(job.id().nameOf(pod.replica()))
          && needsPod(pod.replica())) {
        OrphanAdoption.adoptOrAwait(context, pod);
      }
    }
  }

  private boolean needsPod(Replica replica) {
    return !context.journal().hasEnded(replica) && !context.journal().launched().contains(replica);
  }

  /** A gang's new pods would find the old ones at their peers' addresses, so all must be gone. */
  private boolean attemptMayBegin() {
    if (!job.isGang()) {
      return true;
    }
    Optional<ObservedPod> old =
        context.children().retiredPods().stream()
            .filter(pod -> pod.incarnation().attempt() < context.journal().attempt())
            .findFirst();
    old.ifPresent(
        pod ->
            context.blockedBy(
                Obstacle.OLD_POD,
                () ->
                    "Waiting for the pods of the attempt before to go, "
                        + pod.name()
                        + " among them"));
    // Until the new attempt is stored, a create for the last may still land unretired.
    boolean stored = context.journal().attempt() == job.status().recovery().attempt().number();
    boolean begins = context.journal().launched().isEmpty();
    return old.isEmpty()
        && stored
        && job.workload().replicas().stream()
            .filter(replica -> needsPod(replica) && (begins || job.isInGang(replica)))
            .allMatch(this::isFree)
        && hasWaited(context.journal().attemptDelay());
  }

  /** Whether a pod that needs this Service may be created. Another job's will soon be collected. */
  private boolean ensureService(String name, Supplier<ObjectNode> manifest) {
    if (!job.workload().hasServices()) {
      return true;
    }
    Optional<ChildResource> holder = context.children().holderOf(ChildKind.SERVICE, name);
    if (holder.isEmpty()) {
      services.add(new ChildAction.Create(ChildKind.SERVICE, name, manifest));
      return true;
    }
    if (!context.children().owns(holder.get())) {
      OrphanAdoption.adoptOrAwait(context, holder.get());
      return true;
    }
    return !holder.get().isDeleting() || waitFor(holder.get());
  }

  private boolean isFree(Replica replica) {
    return context
        .children()
        .holderOf(ChildKind.POD, job.id().nameOf(replica))
        .map(this::waitFor)
        .orElse(true);
  }

  private boolean waitFor(ChildResource holder) {
    if (context.children().owns(holder)) {
      context.blockedBy(
          Obstacle.OLD_POD,
          () ->
              "Waiting for the old "
                  + holder.kind().kind().name()
                  + " "
                  + holder.name()
                  + " to go");
    } else {
      OrphanAdoption.adoptOrAwait(context, holder);
    }
    return false;
  }

  private boolean hasWaited(Optional<RetryDelay> delay) {
    if (delay.isEmpty() || context.reached(delay.get().until())) {
      return true;
    }
    context.blockedBy(
        Obstacle.RETRY_DELAY,
        () ->
            "Backing off after %d restarts in a row; the retry delay ends at %s"
                .formatted(
                    delay.get().streak(), delay.get().until().truncatedTo(ChronoUnit.SECONDS)));
    return false;
  }
}
