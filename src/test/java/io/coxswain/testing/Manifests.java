package io.coxswain.testing;

import io.coxswain.model.settings.Setting;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ObjectNode;

/** Builds the JSON of jobs and other Kubernetes objects for tests. */
public final class Manifests {
  private Manifests() {}

  /** Formats and parses JSON that is written with single quotes, which need no escaping in Java. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static ObjectNode json(String format, Object... arguments) {
    return (ObjectNode) Json.parse(format.replace('\'', '"').formatted(arguments));
  }

  /** A TFJob that has only Workers. Change it with {@link ObjectNode#withObject}. */
  public static ObjectNode tfJob(String name, int workers, String restartPolicy) {
    return json(
        "{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'metadata': {'name': '%s'}, 'spec':"
            + " {'tfReplicaSpecs': {'Worker': %s}}}",
        name, role("tensorflow", workers, restartPolicy));
  }

  /** A TFJob whose Workers restart alone, and which ends with Worker 0. */
  public static ObjectNode independentWorkers(String name, int workers, String restartPolicy) {
    return with(
        with(tfJob(name, workers, restartPolicy), "recovery", "replica"), "finish-timeout", "0s");
  }

  public static ObjectNode role(String container, int replicas, String restartPolicy) {
    return json(
        "{'replicas': %d, 'restartPolicy': '%s', 'template': {'spec': {'containers': [{'name':"
            + " '%s', 'image': 'trainer:1'}]}}}",
        replicas, restartPolicy, container);
  }

  /** Adds a {@code coxswain.io/} annotation to the job. */
  public static ObjectNode with(ObjectNode job, String setting, String value) {
    job.withObject("/metadata/annotations").put(Setting.PREFIX + setting, value);
    return job;
  }

  public static ObjectNode withRunPolicy(ObjectNode job, String policy) {
    job.withObject("/spec").set("runPolicy", json(policy));
    return job;
  }
}
