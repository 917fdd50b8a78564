package io.coxswain.plan.resources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.coxswain.model.ChildKind;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps a job's dependent resources as its spec says, and deletes those that it no longer needs.
 */
public final class DependentResources {
  private DependentResources() {}

  /** Services are deleted here, but {@link PodCreation} creates them, just ahead of their pods. */
  public static ChildChanges plan(PlanContext context) {
    Map<ChildKind, ObjectNode> wanted = wanted(context);
    List<ChildChanges> changes = new ArrayList<>();
    wanted.forEach((kind, manifest) -> changes.add(createOrUpdate(context, kind, manifest)));
    Set<String> services = serviceNames(context.job());
    for (DependentResource dependent : context.children().dependents()) {
      boolean isWanted =
          dependent.kind() == ChildKind.SERVICE
              ? services.contains(dependent.name())
              : wanted.containsKey(dependent.kind());
      if (!isWanted) {
        changes.add(ChildChanges.delete(dependent));
      }
    }
    return ChildChanges.concat(changes);
  }

  public static ChildChanges deleteAll(PlanContext context) {
    return ChildChanges.concat(
        context.children().dependents().stream().map(ChildChanges::delete).toList());
  }

  private static Map<ChildKind, ObjectNode> wanted(PlanContext context) {
    Job job = context.job();
    Map<ChildKind, ObjectNode> wanted = new EnumMap<>(ChildKind.class);
    GangScheduling scheduling = job.spec().scheduling();
    if (scheduling != null) {
      wanted.put(scheduling.groupKind(), PodGroups.manifest(context, scheduling));
    }
    JsonNode autoscaler = job.workload().autoscaler();
    if (autoscaler != null) {
      wanted.put(
          ChildKind.AUTOSCALER,
          ChildManifest.of(job.id(), ChildKind.AUTOSCALER, job.id().name(), Labels.of(job.id()))
              .set("spec", autoscaler));
    }
    return wanted;
  }

  /**
   * The API server adds defaults to a spec, so the stored spec cannot be compared with the wanted
   * one. An annotation holds a digest of what was last sent instead.
   */
  private static ChildChanges createOrUpdate(
      PlanContext context, ChildKind kind, ObjectNode manifest) {
    String name = context.job().id().name();
    String digest =
        UUID.nameUUIDFromBytes(Json.write(manifest.path("spec")).getBytes(UTF_8)).toString();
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
          new ChildAction.Update(kind, name, dependent.uid(), dependent.annotated(), manifest));
    }
    return ChildChanges.NONE;
  }

  private static Set<String> serviceNames(Job job) {
    return job.sharesService()
        ? Set.of(job.id().name())
        : job.workload().replicas().stream().map(job.id()::nameOf).collect(toSet());
  }
}
