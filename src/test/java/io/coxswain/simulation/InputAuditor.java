package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.simulation.SimulatedApiServer.Call;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Audits what pods are made from and wait for: the runtime, the SSH key, a claim and other roles.
 */
final class InputAuditor {
  private final VirtualClock time;
  private final SimulatedEtcd store;

  /** A part of each private key that the operator has sent. */
  private final List<String> keys = new ArrayList<>();

  InputAuditor(VirtualClock time, SimulatedEtcd store) {
    this.time = time;
    this.store = store;
  }

  void auditRequest(Call call) {
    if (!call.resource().equals(SimulatedEtcd.SECRETS)) {
      String body = keys.isEmpty() ? "" : Json.write(call.body());
      Invariant.PRIVATE_KEY.require(
          keys.stream().noneMatch(body::contains), "a key was quoted", call);
    } else if (call.method().equals("POST")) {
      keys.add(call.body().at("/stringData/ssh-privatekey").asString().lines().toList().get(1));
    } else {
      Invariant.PRIVATE_KEY.require(
          !call.isWrite() && call.metadataOnly() && !call.name().isEmpty(),
          "a Secret was read, listed, changed or deleted",
          call);
    }
  }

  void auditPod(PodTruth pod, JsonNode manifest) {
    JobTruth job = pod.job;
    if (job.params.hasLauncher()) {
      auditVolume(SimulatedEtcd.SECRETS, "secretName", manifest);
      Invariant.PREREQUISITES.require(
          !job.params.waitsForWorkers || !pod.isLauncher() || haveWorkersRun(pod),
          "a launcher was created before its workers were Ready",
          pod);
    } else if (job.params.isTrainJob()) {
      auditVolume(SimulatedEtcd.CLAIMS, "claimName", manifest);
      Invariant.SAME_RUNTIME.require(
          !job.firstSnapshot.isEmpty()
              && imageIn(manifest).equals(imageIn(Json.parse(job.firstSnapshot))),
          "a pod is not made from the runtime that its job first stored",
          pod);
      Invariant.PREREQUISITES.require(
          !job.params.hasInitializer || pod.isInitializer() || job.isInitialized(),
          "a node was created before its initializer had succeeded",
          pod);
    }
  }

  private void auditVolume(String resource, String nameField, JsonNode pod) {
    ObjectNode mounted = store.get(resource, pod.findPath(nameField).asString(""));
    Invariant.PREREQUISITES.require(
        mounted != null && SimulatedEtcd.ownerOf(mounted).equals(SimulatedEtcd.ownerOf(pod)),
        "a pod mounts what is missing, or belongs to another job",
        ApiPaths.nameOf(pod),
        resource);
  }

  /** The operator may not know of a worker that an edit has just added. */
  private boolean haveWorkersRun(PodTruth launcher) {
    JobTruth job = launcher.job;
    boolean justEdited = time.millis() < job.editedAt + InvariantChecker.MAX_STALENESS_MILLIS;
    List<PodTruth> pods = job.podsOfAttempt(launcher.incarnation.attempt());
    return job.params.replicas().stream()
        .filter(replica -> job.params.runsSshd(replica) && (replica.index() == 0 || !justEdited))
        .allMatch(
            replica ->
                pods.stream()
                    .anyMatch(
                        pod -> pod.replica.equals(replica) && pod.firstRanAt != Long.MAX_VALUE));
  }

  private static String imageIn(JsonNode object) {
    return object.findPath("image").asString();
  }
}
