package io.coxswain.operator;

import static io.coxswain.testing.Fuzz.oneOf;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.role;
import static io.coxswain.testing.Manifests.tfJob;

import io.coxswain.model.Labels;
import io.coxswain.testing.Manifests;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Makes objects that an API server accepts but that nobody would write on purpose. The seed decides
 * their sizes.
 */
final class OddObjects {
  private static final String POD = "/spec/tfReplicaSpecs/Worker/template/spec";

  /** The status is stored by a second request, unless it is empty. */
  record Odd(ObjectNode manifest, ObjectNode status) {}

  private final Random random;
  private int count;

  OddObjects(Random random) {
    this.random = random;
  }

  /** Returns jobs that the operator must refuse, without creating a pod. */
  List<ObjectNode> jobsPastALimit() {
    return List.of(
        job(job -> job.withObject(POD + "/nodeSelector").put(text(49_999, 400_000), "v")),
        job(job -> roles(job).set("r".repeat(size(10_000, 300_000)), wideRole("tensorflow"))),
        job(job -> fill(roles(job), size(101, 3_000), index -> role("tensorflow", 3, "Never"))),
        job(job -> fill(job.withArray(POD + "/tolerations"), 300_000, index -> Json.object())),
        job(job -> containers(job.withArray(POD + "/containers"), size(101, 5_000))),
        job(job -> roles(job).set("PS", wideRole("tensorflow"))),
        xgBoostWithManyContainers(),
        nested(size(600, 900)));
  }

  /** Returns jobs that are large or strange, but must still get a status. */
  List<ObjectNode> jobsWithinTheLimits() {
    return List.of(
        job(job -> job.withArray(POD + "/containers/0/args").add(text(300_000, 1_200_000))),
        job(
            job ->
                fill(
                    job.withArray(POD + "/containers/0/args"),
                    90_000,
                    index -> Json.MAPPER.stringNode("a"))),
        job(job -> job.withObject(POD + "/containers/0").put("image", text(100_000, 500_000))),
        job(job -> Manifests.with(job, "retry-exit-codes", "1-255,".repeat(30_000) + "1")),
        job(job -> Manifests.with(job, "stall-timeout", "9".repeat(size(20, 200_000)) + "s")),
        job(job -> Manifests.with(job, "start-order", "Worker,".repeat(30_000) + "x")),
        job(
            job -> {
              for (int index = 0; index < 3_000; index++) {
                Manifests.with(job, "a".repeat(50) + index, "");
              }
            }),
        job(job -> job.withObject("/spec/runPolicy").put("activeDeadlineSeconds", Long.MAX_VALUE)),
        job(job -> job.withObject("/spec/runPolicy").put("cleanPodPolicy", text(9, 500_000))),
        trainingJob("{'min-instance': 1, 'max-instance': 3, 'entrypoint': 'train'}"));
  }

  /** Small manifests of suspended jobs whose lists of addresses are long. */
  ObjectNode wideJob() {
    ObjectNode job = tfJob(name() + "-" + "n".repeat(40), 9_999, "Never");
    return Manifests.withRunPolicy(job, "{'suspend': true}");
  }

  List<Odd> jobsWithAnOddStatus() {
    ObjectNode indexSets = Json.object();
    fill(indexSets, size(100, 20_000), index -> Json.MAPPER.stringNode("0-9999"));
    ObjectNode history = Json.object();
    fill(history.putArray("history"), size(10, 20_000), index -> json("{'pod': 'p'}"));
    return List.of(
            json("{'attempt': {'launched': {'worker': '0..1'}}}"),
            json("{'attempt': {'launched': %s}}", indexSets),
            json("{'restarts': 3000000000, 'replacements': 2147483647, 'attempt': {'delay': {}}}"),
            history)
        .stream()
        .map(recovery -> new Odd(job(job -> {}), Json.object().set("coxswain", recovery)))
        .toList();
  }

  /** Returns pods with the labels of a job's pods, so that the operator watches them. */
  List<Odd> pods(String job) {
    ObjectNode status = json("{'phase': 'Running', 'message': '%s'}", text(9, 300_000));
    fill(
        status.putArray("conditions"),
        size(1_000, 20_000),
        index -> json("{'type': 'c%d', 'status': 'True'}", index));
    return List.of(
        new Odd(
            pod(job, pod -> containers(pod.withArray("/spec/containers"), 2_000)), Json.object()),
        new Odd(
            pod(
                job,
                pod ->
                    pod.withObject("/metadata/annotations")
                        .put(Labels.INCARNATION, text(9, 200_000))),
            status),
        new Odd(
            pod(
                job,
                pod -> {
                  pod.withObject("/spec/containers/0/resources/requests").put("cpu", "9e99");
                  fill(
                      pod.withObject("/metadata/labels"),
                      20_000,
                      index -> Json.MAPPER.stringNode(""));
                }),
            Json.object()));
  }

  ObjectNode podThatNeverStops(String job) {
    return pod(
        job,
        pod ->
            pod.withObject("/spec")
                .put("nodeName", "none")
                .put("terminationGracePeriodSeconds", Long.MAX_VALUE));
  }

  List<Odd> nodes() {
    ObjectNode wordy =
        json(
            "{'conditions': [{'type': 'Ready', 'status': 'False', 'message': '%s',"
                + " 'lastTransitionTime': '9999-12-31T23:59:59Z'}]}",
            "<".repeat(size(9, 450_000)));
    ObjectNode rich = json("{'conditions': [{'type': 'Ready', 'status': 'True'}]}");
    rich.putObject("allocatable")
        .put("cpu", "9e99")
        .put("pods", "9e18")
        .put(text(50_001, 200_000), "1");
    fill(rich.withObject("/allocatable"), size(10, 20_000), index -> Json.MAPPER.stringNode("1"));
    ObjectNode tainted = named();
    fill(
        tainted.withArray("/spec/taints"),
        size(1_000, 20_000),
        index -> json("{'key': 'k%d', 'effect': 'NoSchedule'}", index));
    return List.of(
        new Odd(named(), wordy), new Odd(named(), rich), new Odd(tainted, Json.object()));
  }

  /** Returns Leases that look like those of replicas which serve all namespaces. */
  List<ObjectNode> leases() {
    return List.of(
        lease("a".repeat(size(100_000, 250_000)), "TFJob", 15),
        lease("tfjob=ffffffffffffffff,".repeat(size(100, 10_000)), text(9, 20_000), 15),
        lease("tfjob=ffffffffffffffff", "tfjob", Integer.MAX_VALUE));
  }

  private ObjectNode lease(String shards, String duties, int seconds) {
    ObjectNode lease = named();
    lease.withObject("/metadata/labels").put("coxswain.io/scope", "all.namespaces");
    lease
        .withObject("/metadata/annotations")
        .put("coxswain.io/shards", shards)
        .put("coxswain.io/duties", duties);
    lease
        .putObject("spec")
        .put("leaseDurationSeconds", seconds)
        .put("holderIdentity", text(9, 500_000));
    return lease;
  }

  private ObjectNode pod(String job, Consumer<ObjectNode> change) {
    ObjectNode pod = named();
    pod.withObject("/metadata/labels")
        .put(Labels.OPERATOR, "tfjob-controller")
        .put(Labels.JOB, job)
        .put(Labels.ROLE, "worker")
        .put(Labels.INDEX, Integer.toString(size(1, 9_999)));
    containers(pod.withArray("/spec/containers"), 1);
    change.accept(pod);
    return pod;
  }

  private ObjectNode job(Consumer<ObjectNode> change) {
    ObjectNode job = tfJob(name(), 1, "Never");
    change.accept(job);
    return job;
  }

  private ObjectNode xgBoostWithManyContainers() {
    ObjectNode workers = role("xgboost", 5_000, "Never");
    containers(workers.withArray("/template/spec/containers"), size(50, 99));
    return json(
        "{'apiVersion': 'kubeflow.org/v1', 'kind': 'XGBoostJob', 'metadata': {'name': '%s'},"
            + " 'spec': {'xgbReplicaSpecs': {'Master': %s, 'Worker': %s}}}",
        name(), role("xgboost", 1, "Never"), workers);
  }

  /** The nested part is raw text, since it is too deep for Jackson to write. */
  private ObjectNode nested(int depth) {
    ObjectNode job = trainingJob("{'min-instance': 1}");
    job.withObject("/spec/trainer")
        .putRawValue("replicaSpec", new RawValue("{\"a\":".repeat(depth) + 1 + "}".repeat(depth)));
    return job;
  }

  private ObjectNode trainingJob(String trainer) {
    return json(
        "{'apiVersion': 'paddlepaddle.org/v1', 'kind': 'TrainingJob', 'metadata': {'name': '%s'},"
            + " 'spec': {'fault_tolerant': true, 'pserver': {'min-instance': 1}, 'trainer': %s}}",
        name(), json(trainer));
  }

  private static ObjectNode wideRole(String container) {
    return role(container, 9_999, "Never");
  }

  private static ObjectNode roles(ObjectNode job) {
    return job.withObject("/spec/tfReplicaSpecs");
  }

  private static void containers(ArrayNode list, int more) {
    fill(list, more, index -> json("{'name': 'c%d', 'image': 'i'}", list.size()));
  }

  private static void fill(ArrayNode list, int size, IntFunction<JsonNode> item) {
    for (int index = 0; index < size; index++) {
      list.add(item.apply(index));
    }
  }

  private static void fill(ObjectNode map, int size, IntFunction<JsonNode> value) {
    for (int index = 0; index < size; index++) {
      map.set("k" + index, value.apply(index));
    }
  }

  private ObjectNode named() {
    return json("{'metadata': {'name': '%s'}}", name());
  }

  private String name() {
    return "odd-" + Integer.toHexString(random.nextInt(1 << 16)) + "-" + count++;
  }

  /** Returns a text whose length in UTF-8 is about within these bounds. */
  private String text(int min, int max) {
    String piece = oneOf(random, List.of("a", "a/", "{[", "é"));
    return piece.repeat(size(min, max) / (piece.equals("a") ? 1 : 2) + 1);
  }

  private int size(int min, int max) {
    return random.nextBoolean() ? max : random.nextInt(min, max + 1);
  }
}
