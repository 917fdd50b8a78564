package io.coxswain.cache;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobKey;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.DependentResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Decodes a job's pods and dependent resources into the small records that the planner needs. */
public final class ChildDecoder {
  /** Selects the fields that {@link #read} uses. */
  public static final FieldFilter FIELDS =
      FieldFilter.of(
          Stream.of(
                  Stream.of(
                          "labels",
                          "annotations",
                          "ownerReferences",
                          "creationTimestamp",
                          "deletionTimestamp",
                          "deletionGracePeriodSeconds")
                      .map(field -> "metadata." + field),
                  Stream.of(
                      "spec.nodeName",
                      "spec.restartPolicy",
                      "spec.activeDeadlineSeconds",
                      "spec.queue"),
                  WrappedPodDecoder.FIELDS.stream(),
                  PodStateDecoder.FIELDS.stream().map(field -> "status." + field))
              .flatMap(Function.identity())
              .toArray(String[]::new));

  private static final Pattern REPLICA = Pattern.compile("(.+)-(\\d{1,4})");

  /**
   * Holds a decoded child, its resourceVersion, and the key of the job that it belongs or belonged
   * to.
   */
  public record DecodedChild(JobKey job, ChildResource child, long version) {}

  private ChildDecoder() {}

  /** Returns empty if the object is not a child of any job. */
  public static Optional<DecodedChild> read(ChildKind kind, JsonNode object) {
    JsonNode metadata = object.path("metadata");
    JsonNode controller = controllerOf(metadata);
    // All children of a job repeat the same few strings, so those are interned to save memory.
    String owner = Json.text(controller, "uid").intern();
    Optional<ChildResource> child =
        kind == ChildKind.POD
            ? pod(object, owner)
            : Optional.of(dependentResource(kind, object, owner));
    return child.flatMap(
        each ->
            jobOf(metadata, controller)
                .map(job -> new DecodedChild(job, each, ApiPaths.versionOf(object))));
  }

  private static JsonNode controllerOf(JsonNode metadata) {
    for (JsonNode owner : metadata.path("ownerReferences")) {
      if (owner.path("controller").asBoolean(false)) {
        return owner;
      }
    }
    return Json.MAPPER.missingNode();
  }

  /**
   * Finds the job by the labels, or else by the owner reference, because Kubeflow Training Operator
   * puts no labels on its PodGroups and HorizontalPodAutoscalers.
   */
  private static Optional<JobKey> jobOf(JsonNode metadata, JsonNode controller) {
    String namespace = Json.text(metadata, "namespace");
    String kind = Labels.kindOf(Json.text(metadata.path("labels"), Labels.OPERATOR));
    if (!kind.isEmpty()) {
      return Optional.of(
          new JobKey(kind, namespace, Json.text(metadata.path("labels"), Labels.JOB)));
    }
    return Json.text(controller, "apiVersion").equals("kubeflow.org/v1")
        ? Optional.of(
            new JobKey(
                Json.text(controller, "kind").toLowerCase(Locale.ROOT),
                namespace,
                Json.text(controller, "name")))
        : Optional.empty();
  }

  /** The replica that a pod's labels name or, if they name no role, its annotation. */
  public static Optional<Replica> replicaOf(JsonNode metadata) {
    String role = Json.text(metadata.path("labels"), Labels.ROLE);
    Matcher name =
        REPLICA.matcher(
            role.isEmpty()
                ? Json.text(metadata.path("annotations"), Labels.REPLICA)
                : role + "-" + Json.text(metadata.path("labels"), Labels.INDEX));
    return name.matches() && (role.isEmpty() || role.equals(name.group(1)))
        ? Optional.of(new Replica(name.group(1).intern(), Integer.parseInt(name.group(2))))
        : Optional.empty();
  }

  private static Optional<ChildResource> pod(JsonNode pod, String owner) {
    JsonNode metadata = pod.path("metadata");
    Replica replica = replicaOf(metadata).orElse(null);
    if (replica == null || !metadata.path("labels").has(Labels.OPERATOR)) {
      return Optional.empty();
    }
    ObservedPod reported =
        new ObservedPod(
            ApiPaths.nameOf(pod),
            ApiPaths.uidOf(pod),
            owner,
            replica,
            PodIncarnation.parse(Json.text(metadata.path("annotations"), Labels.INCARNATION)),
            requireNonNullElse(Json.time(metadata, "creationTimestamp"), Instant.EPOCH),
            Json.text(pod.path("spec"), "nodeName").intern(),
            Choices.match(Json.text(pod.path("spec"), "restartPolicy"), RestartPolicy.IN_MANIFESTS)
                .orElse(RestartPolicy.NEVER),
            metadata.path("annotations").has(Labels.GANG_MEMBER),
            pod.path("spec").path("activeDeadlineSeconds").asLong(0)
                == ObservedPod.STOP_DEADLINE_SECONDS,
            PodStateDecoder.read(pod.path("status")),
            deletion(metadata),
            false,
            null);
    return Optional.of(WrappedPodDecoder.read(pod, reported));
  }

  /**
   * The deletionTimestamp is the end of the grace period, so the time of the request is derived
   * from it.
   */
  private static ObservedPod.@Nullable Deletion deletion(JsonNode metadata) {
    Instant deadline = Json.time(metadata, "deletionTimestamp");
    // The server accepts any number of seconds, which could overflow the subtraction below.
    long grace = Math.min(metadata.path("deletionGracePeriodSeconds").asLong(0), Integer.MAX_VALUE);
    return deadline == null
        ? null
        : new ObservedPod.Deletion(deadline.minusSeconds(grace), deadline, null);
  }

  private static DependentResource dependentResource(
      ChildKind kind, JsonNode object, String owner) {
    return new DependentResource(
        kind,
        ApiPaths.nameOf(object),
        ApiPaths.uidOf(object),
        owner,
        object.path("metadata").hasNonNull("deletionTimestamp"),
        !object.path("metadata").path("annotations").isEmpty(),
        Json.text(object.path("metadata").path("annotations"), Labels.DIGEST),
        Json.text(object.path("status"), "phase"),
        Json.text(object.path("spec"), "queue"));
  }
}
