package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import io.coxswain.plan.reason.PendingReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plans the pods and Services that a job lacks, as far as nothing stands in their way. A kept pod
 * joins the attempt where a new one would be created. An instance only collects the result of one
 * call.
 */
public final class PodCreation {
  private final PlanContext context;
  private final Job job;
  private final KeptPods kept;
  private final Map<Replica, ChildAction> joins;
  private final List<ChildAction> services = new ArrayList<>();
  private final List<ChildAction> pods = new ArrayList<>();
  private final List<ChildChanges> waits = new ArrayList<>();

  private PodCreation(PlanContext context, KeptPods kept) {
    this.context = context;
    this.kept = kept;
    this.joins = WrapperCommands.join(context, kept);
    this.job = context.job();
  }

  public static ChildChanges plan(PlanContext context, KeptPods kept) {
    Optional<PendingReason> queued = PodGroups.awaitedAdmission(context);
    if (queued.isPresent()) {
      return ChildChanges.pending(queued.get());
    }
    if (context.attempt().held() != null || context.hasTrainingEnded()) {
      return ChildChanges.NONE;
    }
    return new PodCreation(context, kept).collect();
  }

  private ChildChanges collect() {
    waits.add(OrphanAdoption.adoptPods(context));
    // Until a new attempt is stored, a late create for the previous one would not be retired.
    boolean attemptIsStored = context.attempt().number() == context.storedAttempt().number();
    ChildChanges gangWait = job.isGang() ? gangWait(attemptIsStored) : ChildChanges.NONE;
    waits.add(gangWait);
    if (job.sharesService()) {
      addService(job.id().name(), () -> ServiceManifest.shared(job));
    }
    boolean mayCreatePods =
        (!job.isGang() || (attemptIsStored && gangWait.isEmpty()))
            && !DependentResources.holdPodsBack(context);
    List<Role> startable = StartOrderPolicy.startableRoles(context);
    job.workload().roles().forEach(role -> addRole(role, startable, mayCreatePods));
    if (job.isGang()
        && !pods.isEmpty()
        && context.attempt().number() > 0
        && context.attempt().launched().isEmpty()) {
      waits.add(ChildChanges.of(new FollowUp.ConfirmNoOtherPods()));
    }
    List<ChildAction> needed = pods.isEmpty() ? List.of() : DependentResources.createdOnce(job);
    return ChildChanges.concat(waits)
        .and(
            CreateRetry.filter(
                context, Stream.of(services, needed, pods).flatMap(List::stream).toList()));
  }

  private ChildChanges gangWait(boolean attemptIsStored) {
    ChildChanges previous = PodPreconditions.previousAttempt(context, kept);
    return previous.isEmpty() && attemptIsStored
        ? PodPreconditions.wholeGang(context, kept)
        : previous;
  }

  private void addRole(Role role, List<Role> startable, boolean mayCreatePods) {
    List<Replica> members = role.members();
    ChildChanges oldPods =
        members.stream().anyMatch(this::needsPod)
            ? PodPreconditions.oldPods(context, role)
            : ChildChanges.NONE;
    waits.add(oldPods);
    boolean awaitsOthers = false;
    for (Replica replica : members) {
      if (pods.size() == StartOrderPolicy.MAX_PODS_PER_PASS) {
        return;
      }
      String serviceName = job.sharesService() ? job.id().name() : job.id().nameOf(replica);
      if (!job.sharesService()) {
        addService(serviceName, () -> ServiceManifest.of(job, role, replica));
      }
      if (!needsPod(replica)) {
        continue;
      }
      if (!startable.contains(role)) {
        if (!awaitsOthers) {
          waits.add(ChildChanges.pending(StartOrderPolicy.whyWaiting(context, role)));
        }
        awaitsOthers = true;
      } else if (mayCreatePods && !isOwnServiceTerminating(serviceName)) {
        addPod(role, replica, oldPods);
      }
    }
  }

  private void addPod(Role role, Replica replica, ChildChanges oldPods) {
    ChildAction join = joins.get(replica);
    ChildChanges name =
        join == null ? PodPreconditions.podName(context, replica) : ChildChanges.NONE;
    if (!name.and(oldPods).isEmpty()) {
      waits.add(name);
      return;
    }
    ChildChanges delay = PodPreconditions.replacementDelay(context, replica);
    if (!delay.isEmpty()) {
      waits.add(delay);
      return;
    }
    pods.add(join == null ? createPod(job, context.recovery(), role, replica) : join);
    // The first batch does not wait for a status write, because the spec says who is in it.
    if (job.isInGang(replica) && !context.attempt().launched().isEmpty()) {
      waits.add(ChildChanges.of(new FollowUp.RecordRequest(replica)));
    }
  }

  /** Pods do not wait for a Service of an earlier job, because that will soon be collected. */
  private void addService(String name, Supplier<ObjectNode> manifest) {
    if (!job.workload().hasServices()) {
      return;
    }
    ChildResource holder = context.children().holderOf(ChildKind.SERVICE, name).orElse(null);
    if (holder == null) {
      services.add(new ChildAction.Create(ChildKind.SERVICE, name, manifest));
    } else if (!context.children().owns(holder)) {
      waits.add(OrphanAdoption.adoptOrAwait(context, holder));
    } else if (holder.isDeleting()) {
      waits.add(ChildChanges.pending(new PendingReason.OldChildRemains(holder)));
    }
  }

  private boolean isOwnServiceTerminating(String name) {
    return job.workload().hasServices()
        && context
            .children()
            .holderOf(ChildKind.SERVICE, name)
            .filter(holder -> context.children().owns(holder) && holder.isDeleting())
            .isPresent();
  }

  private boolean needsPod(Replica replica) {
    return PodPreconditions.needsPod(context, replica);
  }

  private static ChildAction createPod(
      Job job, RecoveryStatus recovery, Role role, Replica replica) {
    return new ChildAction.Create(
        ChildKind.POD,
        job.id().nameOf(replica),
        () -> PodManifest.of(job, recovery, role, replica));
  }
}
