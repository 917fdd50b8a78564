package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Checks the state that each job must have reached once nothing has gone wrong for a long time. */
final class ConvergenceCheck {
  private ConvergenceCheck() {}

  static void check(JobTruth job, SimulatedEtcd store, Predicate<String> nodeWorks) {
    JobState state = job.status.state();
    if (state.isFinal()) {
      checkFinished(job, store, nodeWorks);
    } else if (job.params.suspended) {
      Invariant.CONVERGES.require(
          state == JobState.SUSPENDED && job.existingPods().stream().allMatch(job::keepsForItsLog),
          "a job is not quite suspended",
          job,
          job.existingPods());
    } else {
      checkTraining(job, store);
    }
  }

  private static void checkFinished(
      JobTruth job, SimulatedEtcd store, Predicate<String> nodeWorks) {
    Invariant.CONVERGES.require(
        job.params.ttlSeconds == null, "an expired job is still there", job);
    for (PodTruth pod : job.existingPods()) {
      boolean mayStay =
          switch (job.params.cleanPodPolicy) {
            case "None" -> (!job.isRetired(pod) && !isRerun(pod)) || job.keepsForItsLog(pod);
            case "Running" -> pod.ended;
            case "" -> pod.ended || (!pod.running && !job.params.isPaddle());
            default -> pod.isLauncher() && pod.ended;
          };
      Invariant.CONVERGES.require(
          mayStay || SimulatedEtcd.isDeleting(store.get(SimulatedEtcd.PODS, pod.name)),
          "a finished job keeps a pod",
          pod);
      Invariant.CONVERGES.require(
          pod.wrapper == null || pod.running || pod.wrapper.hasEnded || !nodeWorks.test(pod.node),
          "a finished job's pod holds its node for an attempt that will not come",
          pod);
    }
  }

  private static void checkTraining(JobTruth job, SimulatedEtcd store) {
    List<Replica> replicas = job.params.replicas();
    Invariant.CONVERGES.require(
        job.status.state() == JobState.RUNNING, "a job is not running", job, job.status.cause());
    RestartRequest request = job.params.restartRequest;
    Invariant.CONVERGES.require(
        request == null || job.status.recovery().attempt().number() > request.attempt(),
        "a requested restart was not made",
        job);
    for (Replica replica : replicas) {
      Invariant.CONVERGES.require(
          job.recordedAt.containsKey(replica)
              || job.pods.stream().anyMatch(pod -> pod.running && pod.replica.equals(replica)),
          "a replica has no running pod",
          job,
          replica,
          job.status.cause());
    }
    for (PodTruth pod : job.existingPods()) {
      Invariant.CONVERGES.require(
          (!job.isRetired(pod) && replicas.contains(pod.replica)) || job.keepsForItsLog(pod),
          "a pod has no place",
          pod);
      Invariant.CONVERGES.require(
          !pod.running || pod.lostWorker == null, "a launcher was left to hang", pod);
      Invariant.NO_RERUN.require(!isRerun(pod), "a replica that was done is running again", pod);
      Invariant.EXACT_RETRIES.require(
          !pod.running
              || job.status.recovery().attempt().historyOf(pod.replica).exitsSeen() >= pod.restarts,
          "a kubelet's restart was not recorded",
          pod);
    }
    List<PodTruth> running = job.pods.stream().filter(pod -> pod.running).toList();
    Invariant.CONVERGES.require(
        !job.params.watchesForStalls
            || running.stream().anyMatch(pod -> pod.silentSince == null && !pod.runsSshd()),
        "a stall went unnoticed",
        job);
    List<String> services =
        store.list(SimulatedEtcd.SERVICES).stream()
            .filter(
                service ->
                    Json.text(service.at("/metadata/labels"), Labels.JOB).equals(job.params.name))
            .map(ApiPaths::nameOf)
            .toList();
    Invariant.CONVERGES.require(
        Set.copyOf(services).equals(Set.copyOf(job.params.services())),
        "a job has the wrong Services",
        job,
        services);
    if (job.params.hasLauncher()) {
      checkHostLists(job, store);
    }
  }

  private static void checkHostLists(JobTruth job, SimulatedEtcd store) {
    List<String> workers =
        job.params.replicas().stream()
            .filter(job.params::runsSshd)
            .map(replica -> job.params.name + "-" + replica)
            .toList();
    for (String file : List.of("hostfile", "discover_hosts.sh")) {
      List<String> hosts = SimulatedLaunchers.hostsIn(file, job, store);
      Invariant.CONVERGES.require(
          workers.equals(hosts), "a list of hosts is wrong", job, file, hosts);
    }
  }

  private static boolean isRerun(PodTruth pod) {
    return pod.running && pod.job.recordedAt.containsKey(pod.replica);
  }
}
