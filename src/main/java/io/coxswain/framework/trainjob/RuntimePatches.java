package io.coxswain.framework.trainjob;

import io.coxswain.framework.JobReadContext;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies a TrainJob's {@code runtimePatches} to its runtime, as strategic merge patches. */
final class RuntimePatches {
  private static final int MAX_PATCHES = 16;

  /** The lists that are merged, with the field that identifies an element. Others are replaced. */
  private static final Map<String, String> MERGE_KEYS =
      Map.of(
          "replicatedJobs", "name",
          "containers", "name",
          "initContainers", "name",
          "env", "name",
          "imagePullSecrets", "name",
          "schedulingGates", "name",
          "volumes", "name",
          "volumeMounts", "mountPath");

  /** A patch may change the elements of these lists, but may not add one. */
  private static final Set<String> FIXED_LISTS =
      Set.of("replicatedJobs", "containers", "initContainers");

  /** The job's own fields set the variables of these containers. */
  private static final Set<String> RESERVED_CONTAINERS =
      Set.of(JobGroup.NODE, JobGroup.DATASET, JobGroup.MODEL);

  private final JobReadContext job;

  private RuntimePatches(JobReadContext job) {
    this.job = job;
  }

  static void apply(JobReadContext job, List<JsonNode> patches, ObjectNode runtime) {
    if (patches.size() > MAX_PATCHES) {
      job.refuse(
          "spec.runtimePatches",
          "it has " + patches.size() + " entries",
          "use at most " + MAX_PATCHES);
      return;
    }
    for (int index = 0; index < patches.size(); index++) {
      new RuntimePatches(job)
          .merge(
              runtime,
              patches.get(index).path("trainingRuntimeSpec"),
              "spec.runtimePatches[%d].trainingRuntimeSpec".formatted(index));
    }
  }

  /** Replaces the elements of a list that have the key of one of these, and appends the rest. */
  static void upsert(ArrayNode list, String key, Iterable<JsonNode> elements) {
    Map<String, JsonNode> byKey = new LinkedHashMap<>();
    elements.forEach(element -> byKey.put(Json.text(element, key), element));
    Set<String> present = new HashSet<>();
    for (int index = 0; index < list.size(); index++) {
      String name = Json.text(list.get(index), key);
      present.add(name);
      list.set(index, byKey.getOrDefault(name, list.get(index)));
    }
    byKey.keySet().removeAll(present);
    list.addAll(byKey.values());
  }

  private void merge(ObjectNode target, JsonNode patch, String path) {
    patch.forEachEntry(
        (name, value) -> {
          String key = MERGE_KEYS.get(name);
          if (value.isObject() && target.get(name) instanceof ObjectNode existing) {
            merge(existing, value, path + "." + name);
          } else if (value.isObject()) {
            merge(target.putObject(name), value, path + "." + name);
          } else if (value.isArray() && key != null) {
            ArrayNode list =
                target.get(name) instanceof ArrayNode existing ? existing : target.putArray(name);
            if (FIXED_LISTS.contains(name)) {
              mergeElements(list, value, path + "." + name);
            } else {
              // An element is replaced whole, since a volume or a variable can have only one
              // source.
              upsert(list, key, value);
            }
          } else if (!value.isNull()) {
            target.set(name, value);
          }
        });
  }

  private void mergeElements(ArrayNode list, JsonNode patches, String path) {
    for (int index = 0; index < patches.size(); index++) {
      JsonNode patch = patches.get(index);
      String at = path + "[" + index + "]";
      String name = Json.text(patch, "name");
      JsonNode element =
          list.valueStream()
              .filter(each -> Json.text(each, "name").equals(name))
              .findFirst()
              .orElse(null);
      if (!(element instanceof ObjectNode object)) {
        List<String> known = list.valueStream().map(each -> Json.text(each, "name")).toList();
        job.refuse(
            at + ".name",
            "the runtime has no " + MessageText.quote(name) + " there",
            known.isEmpty() ? "remove it" : "use " + MessageText.firstFew(known));
      } else if (RESERVED_CONTAINERS.contains(name) && !patch.path("env").isEmpty()) {
        job.refuse(
            at + ".env",
            "a patch cannot set the variables of " + name,
            "use spec.trainer.env, or the initializer's env");
      } else {
        merge(object, patch, at);
      }
    }
  }
}
