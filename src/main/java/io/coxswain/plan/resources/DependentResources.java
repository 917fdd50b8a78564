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
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a job's PodGroup and autoscaler as its spec says, and removes what it no longer needs. */
public final class DependentResources {
  private DependentResources() {}

  public static void keep(PlanContext context) {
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
    wanted.forEach((kind, manifest) -> ensure(context, kind, manifest));
    Set<String> services = serviceNames(job);
    for (DependentResource dependent : context.children().accessories()) {
      if (dependent.kind() == ChildKind.SERVICE
          ? !services.contains(dependent.name())
          : !wanted.containsKey(dependent.kind())) {
        PodDeletion.delete(context, dependent);
      }
    }
  }

  /**
   * The server adds defaults to a spec, so a digest of what was sent shows whether it is current.
   */
  private static void ensure(PlanContext context, ChildKind kind, ObjectNode manifest) {
    String name = context.job().id().name();
    String digest =
        UUID.nameUUIDFromBytes(Json.write(manifest.path("spec")).getBytes(UTF_8)).toString();
    manifest
        .withObjectProperty("metadata")
        .withObjectProperty("annotations")
        .put(Labels.DIGEST, digest);
    ChildResource holder = context.children().holderOf(kind, name).orElse(null);
    if (holder == null) {
      PodCreation.create(context, List.of(new ChildAction.Create(kind, name, () -> manifest)));
    } else if (!context.children().owns(holder)) {
      OrphanAdoption.adoptOrAwait(context, holder);
    } else if (holder instanceof DependentResource dependent
        && !dependent.isDeleting()
        && !dependent.digest().equals(digest)) {
      context.act(
          new ChildAction.Update(kind, name, dependent.uid(), dependent.annotated(), manifest));
    }
  }

  private static Set<String> serviceNames(Job job) {
    return job.sharesService()
        ? Set.of(job.id().name())
        : job.workload().replicas().stream().map(job.id()::nameOf).collect(toSet());
  }
}
