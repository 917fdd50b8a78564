package io.coxswain.simulation;

import io.coxswain.simulation.PodTruth.EndCause;
import io.coxswain.text.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Simulates how an MPI launcher waits for its workers, and what it does when it loses one. */
final class SimulatedLaunchers {
  private static final int COLLECTIVE_TIMEOUT_MILLIS = 600_000;

  private final VirtualClock time;
  private final SimulatedEtcd store;
  private final SimulatedKubelets kubelets;

  SimulatedLaunchers(VirtualClock time, SimulatedEtcd store, SimulatedKubelets kubelets) {
    this.time = time;
    this.store = store;
    this.kubelets = kubelets;
  }

  /** The pods that a file of the job's ConfigMap names, or null if the job has no ConfigMap. */
  static List<String> hostsIn(String file, JobTruth job, SimulatedEtcd store) {
    ObjectNode map = store.get(SimulatedEtcd.CONFIG_MAPS, job.params.name + "-config");
    return map == null
        ? null
        : Json.text(map.path("data"), file)
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.substring(0, line.indexOf('.')).replace("echo ", ""))
            .toList();
  }

  /** Has the init container of each launcher that waits try the workers again. */
  void retry(JobTruth job) {
    job.existingPods().stream()
        .filter(pod -> pod.awaitsWorkers)
        .forEach(pod -> kubelets.later(pod, 3000, () -> startIfWorkersAnswer(pod)));
  }

  private void startIfWorkersAnswer(PodTruth launcher) {
    JobTruth job = launcher.job;
    List<String> wanted =
        hostsIn(job.params.elastic ? "discover_hosts.sh" : "hostfile", job, store);
    if (!launcher.awaitsWorkers || wanted == null || kubelets.isTerminating(launcher)) {
      return;
    }
    List<PodTruth> answering =
        job.podsOfAttempt(launcher.incarnation.attempt()).stream()
            .filter(pod -> wanted.contains(pod.name) && pod.running && !kubelets.isTerminating(pod))
            .toList();
    if (answering.size() == wanted.size()) {
      launcher.awaitsWorkers = false;
      launcher.workers = answering;
      kubelets.start(launcher);
    }
  }

  /**
   * The launcher usually fails within seconds. One that cannot go on may also hang or, if the loss
   * was announced, have its ranks save a checkpoint and exit with 0.
   */
  void onLoss(PodTruth worker, boolean announced) {
    JobParameters params = worker.job.params;
    PodTruth launcher =
        worker.job.existingPods().stream()
            .filter(pod -> pod.running && pod.endCause == EndCause.NONE && pod.lostWorker == null)
            .filter(pod -> pod.workers.contains(worker))
            .findAny()
            .orElse(null);
    // A user who lets workers restart alone has a launcher that can usually do without one.
    boolean mayGoOn = params.elastic || !params.isInGang(worker.replica);
    if (launcher == null
        || (mayGoOn && (!kubelets.isAlive(worker.node) || time.chance(params.elastic ? 80 : 30)))) {
      return;
    }
    launcher.lostWorker = worker;
    if (!mayGoOn && time.chance(25)) {
      hang(launcher, worker);
    } else if (!mayGoOn && announced && params.savesAndExits) {
      time.after(time.delay(60_000), () -> kubelets.saveAndExit(launcher, worker));
    } else {
      time.after(time.delay(20_000), () -> kubelets.failAsVictim(launcher, worker));
    }
  }

  /**
   * Only the operator ends the hang, unless it cannot know of the loss. That is so for a worker
   * that its user has taken out of the job, and for one that a second pod hides.
   */
  private void hang(PodTruth launcher, PodTruth worker) {
    if (launcher.job.params.watchesForStalls) {
      launcher.silentSince = time.timestamp(0);
    }
    time.after(
        COLLECTIVE_TIMEOUT_MILLIS,
        () -> {
          if (!worker.wasReplacedAlone() && (worker.scaledAway || worker.hasDuplicate())) {
            kubelets.failAsVictim(launcher, worker);
          }
        });
  }
}
