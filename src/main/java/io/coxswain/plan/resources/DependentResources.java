package io.coxswain.plan.resources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.coxswain.model.ChildKind;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.plan.context.ChildIndex;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.LostNodePolicy;
import io.coxswain.plan.reason.PendingReason;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps a job's dependent resources as its spec says, and deletes those that it no longer needs.
 */
public final class DependentResources {

  private record Wanted(ChildKind kind, String name, ObjectNode manifest) {}

  private DependentResources() {}

  /** Services are deleted here, but {@link PodCreation} creates them, just ahead of their pods. */
  public static ChildChanges plan(PlanContext context) {
    List<Wanted> wanted = wanted(context);
    List<ChildChanges> changes = new ArrayList<>();
    wanted.forEach(each -> changes.add(createOrUpdate(context, each)));
    changes.addAll(waitsForOldPrerequisites(context));
    Set<String> services = serviceNames(context.job());
    for (DependentResource dependent : context.children().dependents()) {
      boolean isWanted =
          (dependent.kind() == ChildKind.SERVICE && services.contains(dependent.name()))
              || wanted.stream().anyMatch(each -> each.kind() == dependent.kind());
      if (!isWanted) {
        changes.add(ChildChanges.delete(dependent));
      }
    }
    return ChildChanges.concat(changes);
  }

  /**
   * Whether pods must wait, because an object that they need has a name that is still taken. They
   * would otherwise mount what an earlier job left.
   */
  static boolean holdPodsBack(PlanContext context) {
    return holdersOfPrerequisites(context)
        .anyMatch(holder -> !context.children().owns(holder) || holder.isDeleting());
  }

  /** A PodGroup or another prerequisite that is being deleted is made again once it has gone. */
  private static List<ChildChanges> waitsForOldPrerequisites(PlanContext context) {
    ChildIndex children = context.children();
    Stream<ChildResource> group =
        Stream.ofNullable(context.job().spec().scheduling())
            .flatMap(
                scheduling ->
                    children.holderOf(scheduling.groupKind(), context.job().id().name()).stream());
    return Stream.concat(group, holdersOfPrerequisites(context))
        .filter(holder -> children.owns(holder) && holder.isDeleting())
        .map(holder -> ChildChanges.pending(new PendingReason.OldChildRemains(holder)))
        .toList();
  }

  private static Stream<ChildResource> holdersOfPrerequisites(PlanContext context) {
    return context
        .workload()
        .prerequisites()
        .flatMap(
            resource -> context.children().holderOf(resource.kind(), resource.name()).stream());
  }

  /** The creates that go ahead of each batch of pods, and do nothing where the object exists. */
  static List<ChildAction> createdOnce(Job job) {
    return job.workload().dependentResources().stream()
        .filter(resource -> resource.kind().isCreatedOnce())
        .<ChildAction>map(
            resource ->
                new ChildAction.Create(
                    resource.kind(),
                    resource.name(),
                    () -> ChildManifest.of(job.id(), resource, replica -> false)))
        .toList();
  }

  public static ChildChanges deleteAll(PlanContext context) {
    return ChildChanges.concat(
        context.children().dependents().stream().map(ChildChanges::delete).toList());
  }

  /** The job's PodGroup, if it needs one, and whatever its kind declares. */
  private static List<Wanted> wanted(PlanContext context) {
    Job job = context.job();
    List<Wanted> wanted = new ArrayList<>();
    GangScheduling scheduling = job.spec().scheduling();
    if (scheduling != null) {
      wanted.add(
          new Wanted(
              scheduling.groupKind(), job.id().name(), PodGroups.manifest(context, scheduling)));
    }
    for (DesiredResource resource : job.workload().dependentResources()) {
      if (!resource.kind().isCreatedOnce()) {
        ObjectNode manifest =
            ChildManifest.of(job.id(), resource, replica -> isRunning(context, replica));
        wanted.add(new Wanted(resource.kind(), resource.name(), manifest));
      }
    }
    return wanted;
  }

  private static boolean isRunning(PlanContext context, Replica replica) {
    return context
        .podOf(replica)
        .filter(
            pod ->
                pod.isRunning()
                    && !pod.isDeleting()
                    && LostNodePolicy.downSince(context, pod).isEmpty())
        .isPresent();
  }

  /**
   * The API server adds defaults to a spec, so the stored spec cannot be compared with the wanted
   * one. An annotation holds a digest of what was last sent instead.
   */
  private static ChildChanges createOrUpdate(PlanContext context, Wanted wanted) {
    ChildKind kind = wanted.kind();
    String name = wanted.name();
    ObjectNode manifest = wanted.manifest();
    String digest = digestOfBody(manifest);
    manifest
        .withObjectProperty("metadata")
        .withObjectProperty("annotations")
        .put(Labels.DIGEST, digest);
    ChildResource holder = context.children().holderOf(kind, name).orElse(null);
    if (holder == null) {
      return CreateRetry.filter(
          context, List.of(new ChildAction.Create(kind, name, () -> manifest)));
    }
    if (!context.children().owns(holder)) {
      return OrphanAdoption.adoptOrAwait(context, holder);
    }
    if (holder instanceof DependentResource dependent
        && !dependent.isDeleting()
        && !dependent.digest().equals(digest)) {
      return ChildChanges.of(
          new ChildAction.Update(
              kind, name, dependent.uid(), dependent.annotated(), dependent.digest(), manifest));
    }
    return ChildChanges.NONE;
  }

  /** Stored objects carry this digest, so another formula would update every one of them. */
  private static String digestOfBody(ObjectNode manifest) {
    String body =
        ChildAction.Update.bodyOf(manifest)
            .map(field -> Json.write(field.getValue()))
            .collect(joining());
    return UUID.nameUUIDFromBytes(body.getBytes(UTF_8)).toString();
  }

  private static Set<String> serviceNames(Job job) {
    if (!job.workload().hasServices()) {
      return Set.of();
    }
    return job.sharesService()
        ? Set.of(job.id().name())
        : job.workload().replicas().stream().map(job.id()::nameOf).collect(toSet());
  }
}
