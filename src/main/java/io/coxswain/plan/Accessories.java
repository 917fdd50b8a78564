package io.coxswain.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.coxswain.job.Accessory;
import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.Job;
import io.coxswain.job.Json;
import io.coxswain.job.Labels;
import io.coxswain.job.Scheduling;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a job's PodGroup and autoscaler as its spec says, and removes what it no longer needs. */
final class Accessories {
  private Accessories() {}

  static void keep(Pass pass) {
    Job job = pass.job();
    Map<ChildKind, ObjectNode> wanted = new EnumMap<>(ChildKind.class);
    Scheduling scheduling = job.spec().scheduling();
    if (scheduling != null) {
      wanted.put(scheduling.groupKind(), PodGroups.manifest(pass, scheduling));
    }
    JsonNode autoscaler = job.workload().autoscaler();
    if (autoscaler != null) {
      wanted.put(
          ChildKind.AUTOSCALER,
          ChildManifest.of(job.id(), ChildKind.AUTOSCALER, job.id().name(), Labels.of(job.id()))
              .set("spec", autoscaler));
    }
    wanted.forEach((kind, manifest) -> ensure(pass, kind, manifest));
    Set<String> services = serviceNames(job);
    for (Accessory accessory : pass.children().accessories()) {
      if (accessory.kind() == ChildKind.SERVICE
          ? !services.contains(accessory.name())
          : !wanted.containsKey(accessory.kind())) {
        Removal.delete(pass, accessory);
      }
    }
  }

  /**
   * The server adds defaults to a spec, so a digest of what was sent shows whether it is current.
   */
  private static void ensure(Pass pass, ChildKind kind, ObjectNode manifest) {
    String name = pass.job().id().name();
    String digest =
        UUID.nameUUIDFromBytes(Json.write(manifest.path("spec")).getBytes(UTF_8)).toString();
    manifest
        .withObjectProperty("metadata")
        .withObjectProperty("annotations")
        .put(Labels.DIGEST, digest);
    Child holder = pass.children().holderOf(kind, name).orElse(null);
    if (holder == null) {
      Launch.create(pass, List.of(new Action.Create(kind, name, () -> manifest)));
    } else if (!pass.children().owns(holder)) {
      Orphans.adoptOrAwait(pass, holder);
    } else if (holder instanceof Accessory accessory
        && !accessory.isDeleting()
        && !accessory.digest().equals(digest)) {
      pass.act(new Action.Update(kind, name, accessory.uid(), accessory.annotated(), manifest));
    }
  }

  private static Set<String> serviceNames(Job job) {
    return job.sharesService()
        ? Set.of(job.id().name())
        : job.workload().replicas().stream().map(job.id()::nameOf).collect(toSet());
  }
}
