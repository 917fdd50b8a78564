package io.coxswain.framework.trainingjob;

import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.JobReader;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.settings.Settings;
import io.coxswain.text.Json;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds TrainingJobs for tests, each as a set of changes to a small fault-tolerant job. */
public final class TrainingJobs {
  private static final String BASE =
      """
      apiVersion: paddlepaddle.org/v1
      kind: TrainingJob
      metadata: {name: j, namespace: ns, uid: u}
      spec:
        fault_tolerant: true
        pserver: {min-instance: 1}
        trainer: {entrypoint: python train.py, workspace: /work, min-instance: 2}
      """;

  private TrainingJobs() {}

  /** Merges the changes, which are the entries of a YAML flow map, into the spec. */
  public static ObjectNode manifest(String changes) {
    ObjectNode manifest = (ObjectNode) yaml(BASE);
    merge(manifest.withObjectProperty("spec"), yaml("{" + changes + "}"));
    return manifest;
  }

  public static Job read(JsonNode manifest) {
    return read(manifest, TrainingJobFramework.Images.BUILT_IN);
  }

  static Job read(JsonNode manifest, TrainingJobFramework.Images images) {
    PyTorchFramework.InitContainer unused = new PyTorchFramework.InitContainer("", 0, "");
    return JobReader.read(
        new TrainingJobFramework(),
        manifest,
        new JobDefaults(
            Settings.BUILT_IN, Map.of(), RetentionPolicy.KEEP_ALL, "", "", unused, images));
  }

  public static JsonNode yaml(String text) {
    return Json.MAPPER.valueToTree(new Yaml().load(text));
  }

  static void merge(ObjectNode into, JsonNode changes) {
    changes.forEachEntry(
        (name, value) -> {
          if (value.isObject() && into.get(name) instanceof ObjectNode nested) {
            merge(nested, value);
          } else {
            into.set(name, value);
          }
        });
  }
}
