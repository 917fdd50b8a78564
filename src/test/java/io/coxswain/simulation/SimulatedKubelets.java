package io.coxswain.simulation;

import io.coxswain.agent.WorkerWait;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.simulation.PodTruth.EndCause;
import io.coxswain.simulation.SimulatedLogs.LastError;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Simulates the nodes and their kubelets, which report on pods in the shapes and order of real
 * ones.
 */
final class SimulatedKubelets {
  static final int SILENCE_SECONDS = 40;
  private static final int NODES = 5;

  private final VirtualClock time;
  private final SimulatedEtcd store;
  private final GroundTruth truth;
  private final SimulatedLaunchers launchers;
  private final List<String> healthy = new ArrayList<>();
  private final Map<String, Long> diedAt = new HashMap<>();
  private boolean finishing;
  private boolean faulty = true;

  SimulatedKubelets(VirtualClock time, SimulatedEtcd store, GroundTruth truth) {
    this.time = time;
    this.store = store;
    this.truth = truth;
    launchers = new SimulatedLaunchers(time, store, this);
    for (int index = 0; index < NODES; index++) {
      healthy.add("node-" + index);
      ObjectNode node = Json.object();
      node.putObject("metadata").put("name", "node-" + index);
      store.create(SimulatedEtcd.NODES, node);
    }
    store.watch(this::onChange);
  }

  List<PodTruth> runningPods() {
    return truth.pods.values().stream().filter(pod -> pod.running).toList();
  }

  /** The program exits by itself. */
  void exit(PodTruth pod, int code) {
    exit(
        pod,
        code,
        code == 1
            ? time.oneOf(List.of(LastError.BUG, LastError.FLAKY, LastError.FATAL))
            : LastError.NONE);
  }

  private void exit(PodTruth pod, int code, LastError error) {
    boolean maySucceed = !pod.runsSshd() && (pod.lostWorker == null || pod.cutShortBy != null);
    if (!canExit(pod) || (code == 0 && !maySucceed)) {
      return;
    }
    if (pod.restartPolicy.equals("Always")
        || (pod.restartPolicy.equals("OnFailure") && code != 0)) {
      pod.restarts++;
      pod.lastExit = terminated(code);
      pod.previousError = error;
      pod.previousRunStartedAt = pod.runStartedAt;
      if (error == LastError.FATAL && pod.job.params.hasLogPatterns) {
        pod.fatalRunEndedAt = Math.min(pod.fatalRunEndedAt, time.millis());
      }
      start(pod);
      return;
    }
    if (code != 0) {
      endPeersToo(pod, false);
    } else if (!finishing && time.chance(50)) {
      failPeersOfFinishedMaster(pod);
    }
    pod.error = error;
    pod.exitCode = code;
    pod.recordEnd(code == 0 ? EndCause.SUCCEEDED : EndCause.FAILED, time.millis());
    if (error == LastError.BUG && time.chance(50)) {
      stopAfterTeardown(pod, code);
    } else {
      stop(pod, code);
    }
  }

  private boolean canExit(PodTruth pod) {
    return pod.running && !SimulatedEtcd.isDeleting(objectOf(pod));
  }

  /**
   * The program has closed its connections, so its peers may be reported as failed before it is.
   */
  private void stopAfterTeardown(PodTruth pod, int code) {
    pod.running = false;
    time.after(
        time.between(0, 900),
        () -> {
          if (!pod.gone && !pod.ended && healthy.contains(pod.node)) {
            stop(pod, code);
          }
        });
  }

  void saveAndExit(PodTruth pod, PodTruth lost) {
    if (pod.running && pod.endCause == EndCause.NONE) {
      pod.cutShortBy = lost;
    }
    exit(pod, 0);
  }

  void failAsVictim(PodTruth pod, PodTruth culprit) {
    if (canExit(pod) && pod.endCause == EndCause.NONE) {
      pod.victimOf = culprit;
    }
    exit(pod, 1, LastError.LOST_PEER);
  }

  /** The other ranks are still in their last collective when the Master exits. */
  private void failPeersOfFinishedMaster(PodTruth master) {
    JobParameters params = master.job.params;
    if (master.replica.role().equals("master") && params.isGang() && !params.hasServers) {
      master.job.podsOfAttempt(master.incarnation.attempt()).stream()
          .filter(peer -> peer != master)
          .forEach(peer -> time.after(time.delay(5000), () -> failAsVictim(peer, master)));
    }
  }

  /** Somebody else deletes a pod, through the eviction API or not. */
  void remove(PodTruth pod, boolean evicts, boolean forced) {
    endPeersToo(pod, true);
    pod.recordEnd(EndCause.DISRUPTED, time.millis());
    pod.logMayBeUnread = true;
    // It may be gone before anybody knows that its node has died.
    pod.ambiguous |= diedAt.containsKey(pod.node);
    if (evicts) {
      report(pod, status -> addDisruptionCondition(status, "EvictionByEvictionAPI"));
    }
    store.delete(SimulatedEtcd.PODS, pod.name, forced);
  }

  void evictForPressure(PodTruth pod) {
    if (SimulatedEtcd.isDeleting(objectOf(pod))) {
      return;
    }
    endPeersToo(pod, true);
    pod.recordEnd(EndCause.EVICTED_FOR_PRESSURE, time.millis());
    pod.stoppedAt = time.millis();
    pod.running = false;
    pod.ended = true;
    if (pod.wrapper == null) {
      reportEviction(pod, terminated(137));
    } else {
      // This looks like any other exit, until the kubelet ends the pod in place of restarting it.
      ObjectNode exit = terminated(137);
      pod.wrapper.hasEnded = true;
      reportContainers(pod, exit, false);
      later(pod, 2000, () -> reportEviction(pod, exit));
    }
  }

  private void reportEviction(PodTruth pod, ObjectNode exit) {
    report(
        pod,
        status -> {
          status
              .put("phase", "Failed")
              .put("reason", "Evicted")
              .put("message", "The node was low on memory");
          addDisruptionCondition(status, "TerminationByKubelet");
          containers(pod, status, exit);
        });
  }

  /** Fewer than half of the nodes die, so that it never looks like a partition. */
  void killNode(String node) {
    if (healthy.size() - 1 <= NODES / 2 || !healthy.remove(node)) {
      return;
    }
    diedAt.put(node, time.millis());
    for (PodTruth pod : List.copyOf(truth.pods.values())) {
      if (pod.node.equals(node) && !pod.gone && !pod.ended) {
        endPeersToo(pod, false);
        // Nothing tells a peer that waits for a pod which never ran why it waits in vain.
        pod.ambiguous |= !pod.running;
        pod.recordEnd(EndCause.DISRUPTED, time.millis());
        pod.running = false;
      }
    }
    time.after(SILENCE_SECONDS * 1000, () -> reportNodeLost(node));
    time.after(SILENCE_SECONDS * 1000 + time.between(1000, 900_000), () -> markOutOfService(node));
  }

  boolean hasBeenDeadFor(String node, int seconds) {
    return diedAt.containsKey(node) && time.millis() >= diedAt.get(node) + seconds * 1000L;
  }

  /** Whether Kubernetes knows that the node is off. */
  boolean isFenced(String node) {
    ObjectNode stored = store.get(SimulatedEtcd.NODES, node);
    return stored == null || stored.has("spec");
  }

  boolean isAlive(String node) {
    return healthy.contains(node);
  }

  void hang(JobTruth job) {
    job.pods.stream()
        .filter(pod -> pod.running && pod.silentSince == null && !pod.runsSshd())
        .forEach(pod -> pod.silentSince = time.timestamp(0));
  }

  boolean hasFaults() {
    return faulty;
  }

  /** From now on, a restart in place is never stuck. */
  void endFaults() {
    faulty = false;
  }

  /** Makes every program succeed from now on. */
  void finishAll() {
    finishing = true;
    runningPods().forEach(this::finishSoon);
  }

  /** From now on, every run of the job's program crashes at one step, long after its start. */
  void introduceBug(JobTruth job) {
    job.hasBug = true;
    job.pods.stream().filter(pod -> pod.running).forEach(this::crashLater);
  }

  private void crashLater(PodTruth pod) {
    int run = pod.restarts;
    long crashAt =
        pod.runStartedAt
            + SimulatedLogs.LAST_STEP_BEFORE_BUG * SimulatedLogs.STEP_MILLIS
            + SimulatedLogs.STEP_MILLIS / 2;
    time.after(
        Math.max(0, crashAt - time.millis()),
        () -> {
          boolean trains =
              !pod.job.params.isAuxiliary(pod.replica) && !pod.runsSshd() && !pod.isInitializer();
          if (!finishing && pod.restarts == run && trains) {
            exit(pod, 1, LastError.BUG);
          }
        });
  }

  private void onChange(SimulatedEtcd.Change change) {
    JobTruth job = truth.jobs.get(SimulatedEtcd.ownerOf(change.object()));
    if (change.resource().equals(SimulatedEtcd.CONFIG_MAPS) && job != null) {
      launchers.retry(job);
    }
    if (!change.resource().equals(SimulatedEtcd.PODS) || job == null) {
      return;
    }
    String uid = ApiPaths.uidOf(change.object());
    if (change.type() == SimulatedEtcd.Type.ADDED) {
      PodTruth pod = new PodTruth(change.object(), job, time.millis());
      if (SimulatedWrapper.isIn(change.object())) {
        job.lacksShell |= job.pods.isEmpty() && time.chance(4);
        pod.wrapper = new SimulatedWrapper(time, this, pod, change.object());
      }
      truth.pods.put(uid, pod);
      job.pods.add(pod);
      time.after(time.delay(2000), () -> bind(truth.pods.get(uid)));
      return;
    }
    PodTruth pod =
        truth.pods.get(uid).wrapper == null
            ? truth.pods.get(uid)
            : afterCommand(uid, change.object());
    if (change.type() == SimulatedEtcd.Type.DELETED) {
      pod.gone = true;
      pod.running = false;
    } else if (SimulatedEtcd.isDeleting(change.object())) {
      later(pod, 10_000, () -> terminate(pod));
    } else if (change.object().path("spec").has("activeDeadlineSeconds")) {
      later(
          pod,
          10_000,
          () -> {
            if (pod.running) {
              stop(pod, 143);
            } else if (pod.wrapper != null && !pod.wrapper.hasEnded) {
              pod.wrapper.hasEnded = true;
              reportPhaseLater(pod, 143);
            }
          });
    }
  }

  /** Returns the pod's record, which is a new one if the pod has just joined another attempt. */
  private PodTruth afterCommand(String uid, ObjectNode object) {
    PodTruth last = truth.pods.get(uid);
    last.wrapper.onChange(object);
    PodIncarnation incarnation =
        PodIncarnation.parse(Json.text(object.at("/metadata/annotations"), Labels.INCARNATION));
    if (incarnation.equals(last.incarnation)) {
      return last;
    }
    PodTruth next = last.inNextAttempt(object, time.millis());
    Invariant.NO_OVERLAP.require(!last.running, "a pod joined an attempt while it ran", last);
    if (diedAt.containsKey(next.node)) {
      next.ambiguous = true;
      next.recordEnd(EndCause.DISRUPTED, time.millis());
    }
    last.gone = true;
    last.wrapper.pod = next;
    last.job.pods.add(next);
    truth.pods.put(uid, next);
    return next;
  }

  private void bind(PodTruth pod) {
    if (!pod.gone) {
      pod.node = time.oneOf(healthy);
      store.update(
          SimulatedEtcd.PODS,
          pod.name,
          next ->
              next.set(
                  "spec",
                  Json.object().put("nodeName", pod.node).put("restartPolicy", pod.restartPolicy)));
      if (pod.isLauncher()) {
        later(pod, 8000, () -> awaitWorkers(pod));
      } else if (pod.wrapper == null) {
        later(pod, 8000, () -> start(pod));
      } else {
        pod.wrapper.startLater();
      }
    }
  }

  private void awaitWorkers(PodTruth launcher) {
    launcher.awaitsWorkers = true;
    ObjectNode state = Json.object();
    state.putObject("running").put("startedAt", time.timestamp(0));
    report(launcher, status -> initContainer(status.put("phase", "Pending"), state));
    launchers.retry(launcher.job);
  }

  void start(PodTruth pod) {
    if (SimulatedEtcd.isDeleting(objectOf(pod))) {
      return;
    }
    beginRun(pod);
    ObjectNode state = Json.object();
    state.putObject("running").put("startedAt", pod.startedAt);
    reportContainers(pod, state, true);
    if (finishing) {
      finishSoon(pod);
    }
  }

  /** A wrapper starts its program, which changes nothing in the pod's status. */
  void startProgram(PodTruth pod) {
    beginRun(pod);
    if (finishing) {
      finishSoon(pod);
    }
  }

  private void beginRun(PodTruth pod) {
    pod.running = true;
    pod.firstRanAt = Math.min(pod.firstRanAt, time.millis());
    pod.silentSince = null;
    pod.startedAt = time.timestamp(0);
    pod.runStartedAt = time.millis();
    pod.victimOf = null;
    if (pod.job.hasBug) {
      crashLater(pod);
    }
    if (pod.runsSshd()) {
      launchers.retry(pod.job);
    } else if (pod.isInitializer()) {
      time.after(time.delay(200_000), () -> finishUnlessHung(pod));
    }
  }

  private void finishUnlessHung(PodTruth initializer) {
    if (initializer.silentSince == null) {
      exit(initializer, 0);
    }
  }

  void reportContainers(PodTruth pod, ObjectNode state, boolean started) {
    report(
        pod,
        status -> {
          if (started) {
            status
                .put("phase", "Running")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "True");
          }
          if (started && pod.isLauncher()) {
            initContainer(status, terminated(0));
          }
          containers(pod, status, state);
        });
  }

  void reportPhaseLater(PodTruth pod, int code) {
    later(
        pod,
        2000,
        () -> report(pod, status -> status.put("phase", code == 0 ? "Succeeded" : "Failed")));
  }

  boolean isTerminating(PodTruth pod) {
    ObjectNode object = objectOf(pod);
    return SimulatedEtcd.isDeleting(object) || object.path("spec").has("activeDeadlineSeconds");
  }

  private void finishSoon(PodTruth pod) {
    if (!pod.restartPolicy.equals("Always")) {
      time.after(time.delay(5000), () -> exit(pod, 0));
    }
  }

  /** A program that is told to stop may well exit with 0. */
  private void terminate(PodTruth pod) {
    if (pod.running) {
      stop(pod, time.oneOf(List.of(0, 137, 143)));
    } else {
      store.delete(SimulatedEtcd.PODS, pod.name, true);
    }
  }

  /** Stops a pod's containers. Its phase follows in a separate write. */
  void stop(PodTruth pod, int code) {
    pod.stoppedAt = time.millis();
    pod.running = false;
    pod.ended = true;
    if (pod.wrapper == null) {
      ObjectNode state = terminated(code);
      state.withObjectProperty("terminated").put("startedAt", pod.startedAt);
      reportContainers(pod, state, false);
      reportPhaseLater(pod, code);
    } else {
      pod.wrapper.exit(code, "", "");
    }
  }

  /**
   * Ends the peers of a lost replica, as synchronous training does, often before the loss itself is
   * reported. A job with parameter servers does not wait for its other replicas. There, an exit
   * with 0 can be told from a success only if the loss was announced, so peers save and exit only
   * then.
   */
  private void endPeersToo(PodTruth victim, boolean announced) {
    JobParameters params = victim.job.params;
    if (victim.running && victim.runsSshd()) {
      launchers.onLoss(victim, announced);
    }
    if (!victim.running
        || params.hasLauncher()
        || victim.isInitializer()
        || !params.isInGang(victim.replica)
        || !time.chance(70)) {
      return;
    }
    boolean saves = params.savesAndExits && (announced || !params.hasServers);
    for (PodTruth peer : victim.job.podsOfAttempt(victim.incarnation.attempt())) {
      if (peer != victim) {
        time.after(
            time.delay(20_000),
            () -> {
              if (saves) {
                saveAndExit(peer, victim);
              } else {
                failAsVictim(peer, victim);
              }
            });
      }
    }
  }

  /** An administrator confirms that a dead node is off. */
  private void markOutOfService(String node) {
    if (store.get(SimulatedEtcd.NODES, node) != null) {
      store.update(
          SimulatedEtcd.NODES,
          node,
          next ->
              next.putObject("spec")
                  .putArray("taints")
                  .addObject()
                  .put("key", NodeHealth.OUT_OF_SERVICE));
    }
  }

  private void reportNodeLost(String node) {
    if (time.chance(25)) {
      store.delete(SimulatedEtcd.NODES, node, true);
      return;
    }
    store.update(
        SimulatedEtcd.NODES,
        node,
        next ->
            next.putObject("status")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "Unknown")
                .put("lastTransitionTime", time.timestamp(0)));
  }

  void later(PodTruth pod, int maxMillis, Runnable step) {
    time.after(
        time.delay(maxMillis),
        () -> {
          if (!pod.gone && healthy.contains(pod.node)) {
            step.run();
          }
        });
  }

  private void report(PodTruth pod, Consumer<ObjectNode> change) {
    store.update(
        SimulatedEtcd.PODS,
        pod.name,
        next -> {
          ObjectNode status = next.withObjectProperty("status").deepCopy();
          change.accept(status);
          next.set("status", status);
        });
  }

  private void addDisruptionCondition(ObjectNode status, String reason) {
    status
        .withArrayProperty("conditions")
        .addObject()
        .put("type", "DisruptionTarget")
        .put("status", "True")
        .put("reason", reason)
        .put("lastTransitionTime", time.timestamp(0));
  }

  ObjectNode terminated(int code) {
    ObjectNode state = Json.object();
    state.putObject("terminated").put("exitCode", code).put("finishedAt", time.timestamp(0));
    return state;
  }

  private static void initContainer(ObjectNode status, ObjectNode state) {
    status
        .putArray("initContainerStatuses")
        .addObject()
        .put("name", WorkerWait.CONTAINER)
        .set("state", state);
  }

  private static void containers(PodTruth pod, ObjectNode status, ObjectNode state) {
    ArrayNode list = status.putArray("containerStatuses");
    for (String name : pod.containers) {
      list.addObject()
          .put("name", name)
          .put("restartCount", pod.wrapper == null ? pod.restarts : pod.wrapper.restarts)
          .set("state", state)
          .set("lastState", pod.wrapper == null ? pod.lastExit : pod.wrapper.lastExit);
    }
  }

  private ObjectNode objectOf(PodTruth pod) {
    return store.get(SimulatedEtcd.PODS, pod.name);
  }
}
