package io.coxswain.cli.control;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.RestartRequest;
import io.coxswain.text.Json;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the manifest of a new job from an old one, without what belonged to that job alone. */
final class RerunManifest {
  /**
   * The labels and annotations by which a tool claims an object or tracks one run. A deployment
   * tool would delete a copy that had them, and Kueue would take it for the old job.
   */
  private static final Pattern OF_THE_OLD_JOB =
      Pattern.compile(
          String.join(
              "|",
              Pattern.quote(RestartRequest.ANNOTATION),
              "kubectl\\.kubernetes\\.io/last-applied-configuration",
              "app\\.kubernetes\\.io/(managed-by|instance)",
              "(applyset\\.kubernetes\\.io|(meta\\.)?helm\\.sh|argocd\\.argoproj\\.io|\\w+\\.toolkit\\.fluxcd\\.io|katib\\.kubeflow\\.org)/.*",
              "kueue\\.x-k8s\\.io/(prebuilt-workload-name|multikueue-origin)"));

  /** What Kueue adds to the pod templates of a job that it admits. */
  private static final Pattern OF_THE_ADMISSION =
      Pattern.compile(
          "kueue\\.x-k8s\\.io/(workload|podset|tas|topology|(local|cluster)-queue-name)");

  /** Kubernetes' own alphabet for generated names, which has no vowels and so spells no words. */
  private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

  private static final Pattern SUFFIX = Pattern.compile("-r[" + ALPHABET + "]{4}$");
  private static final int MAX_CHILD_NAME = 63;
  private static final int SHORT_NAME = 30;

  private RerunManifest() {}

  /** The copy still has the old job's name. */
  static ObjectNode copyOf(JobId old, JsonNode manifest) {
    ObjectNode copy =
        Json.object().put("apiVersion", old.kind().apiVersion()).put("kind", old.kind().name());
    ObjectNode metadata =
        copy.putObject("metadata").put("name", old.name()).put("namespace", old.namespace());
    for (String field : List.of("labels", "annotations")) {
      if (manifest.path("metadata").path(field) instanceof ObjectNode entries) {
        metadata.set(field, entries.deepCopy());
      }
    }
    removeKeys(metadata, OF_THE_OLD_JOB);
    copy.set("spec", manifest.path("spec").deepCopy());
    SuspendField.removeFrom(copy, old.kind());
    if (copy.at("/spec/runtimePatches") instanceof ArrayNode patches) {
      patches.removeIf(patch -> Json.text(patch, "manager").startsWith("kueue.x-k8s.io/"));
    }
    copy.path("spec").findValues("template").forEach(RerunManifest::removeAdmission);
    return copy;
  }

  /** The job's name with a new suffix, shortened if its pods' names would be too long. */
  static String newName(Job job, RandomGenerator random) {
    String suffix =
        random
            .ints(4, 0, ALPHABET.length())
            .mapToObj(index -> ALPHABET.substring(index, index + 1))
            .collect(joining("", "-r", ""));
    String name = job.id().name();
    int added =
        job.workload().replicas().stream()
            .mapToInt(replica -> job.id().nameOf(replica).length() - name.length())
            .max()
            // A job that waits for its runtime has no replicas yet. Its old name is known to fit.
            .orElse(MAX_CHILD_NAME - Math.max(name.length(), SHORT_NAME));
    String base = SUFFIX.matcher(name).replaceFirst("");
    int room = Math.max(1, MAX_CHILD_NAME - added - suffix.length());
    return base.substring(0, Math.min(base.length(), room)).replaceFirst("[-.]+$", "") + suffix;
  }

  private static void removeAdmission(JsonNode template) {
    removeKeys(template.path("metadata"), OF_THE_ADMISSION);
    if (template.at("/spec/schedulingGates") instanceof ArrayNode gates) {
      gates.removeIf(gate -> OF_THE_ADMISSION.matcher(Json.text(gate, "name")).matches());
    }
  }

  private static void removeKeys(JsonNode metadata, Pattern keys) {
    for (String field : List.of("labels", "annotations")) {
      if (metadata.path(field) instanceof ObjectNode entries) {
        entries.remove(entries.propertyNames().stream().filter(keys.asMatchPredicate()).toList());
      }
    }
  }
}
