package io.coxswain.simulation;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Runs one seeded history in three stages: a series of faults, a long time without any, and then
 * the end of all training. After each of the last two, every job must have converged.
 */
final class Simulation {
  private static final Duration SETTLING = Duration.ofMinutes(30);
  private static final Duration QUIET = Duration.ofMinutes(10);
  private static final int MAX_OUTAGE_MILLIS = 30_000;

  final VirtualClock time;
  final SimulatedEtcd store;
  final GroundTruth truth = new GroundTruth();
  final InvariantChecker checker;
  final SimulatedLogs logs;
  final SimulatedApiServer api;
  final Sabotage sabotage;
  private final SimulatedKubelets kubelets;
  private final SimulatedRuntimes runtimes;
  private final SimulatedUsers users;
  private final Framework framework;
  private final JobDefaults defaults;
  private OperatorProcess operator;
  private OperatorProcess standby;
  private boolean injectingFaults = true;

  Simulation(long seed, List<Framework> kinds, Sabotage sabotage) {
    this.sabotage = sabotage;
    time = new VirtualClock(seed);
    store = new SimulatedEtcd(time);
    kubelets = new SimulatedKubelets(time, store, truth);
    runtimes = new SimulatedRuntimes(time, store);
    users = new SimulatedUsers(time, store, truth, runtimes);
    checker = new InvariantChecker(time, store, truth, kubelets);
    logs = new SimulatedLogs(time, store, truth, kubelets);
    api = new SimulatedApiServer(store, logs, checker);
    framework = time.oneOf(kinds);
    defaults =
        new JobDefaults(
            restartsInPlace(seed)
                ? Settings.BUILT_IN.with(Setting.RESTART, "in-place", Settings.Origin.CLUSTER)
                : Settings.BUILT_IN,
            Map.of(),
            RetentionPolicy.KEEP_ALL,
            "",
            time.chance(15) ? "volcano" : "",
            new PyTorchFramework.InitContainer("alpine", 100, ""),
            TrainingJobFramework.Images.BUILT_IN);
  }

  /** In one history of eight, the cluster's default is to restart in place. */
  static boolean restartsInPlace(long seed) {
    return seed % 8 == 7;
  }

  /** Throws an {@link Invariant.Violation} as soon as an invariant is broken. */
  void run() {
    startOperator();
    users.submit("a", framework);
    if (time.chance(15)) {
      users.submit("b", framework);
    }
    for (int left = time.between(3, 25); left > 0; left--) {
      runFor(Duration.ofMillis(time.delay(90_000)));
      injectFault();
    }
    runFor(Duration.ofSeconds(10));

    injectingFaults = false;
    kubelets.endFaults();
    users.jobs().forEach(runtimes::restoreIfAwaited);
    users.jobs().forEach(job -> users.edit(job, params -> params.invalid = false));
    settle();
    checkThatABugEndsItsJob();
    users.jobs().forEach(job -> users.edit(job, params -> params.suspended = false));
    kubelets.finishAll();
    settle();
    users
        .jobs()
        .forEach(
            job ->
                Invariant.CONVERGES.require(
                    job.status.state().isFinal(), "a job never ends", job, job.status.cause()));
  }

  boolean isInjectingFaults() {
    return injectingFaults;
  }

  /**
   * After a crash, lets a standby replica with its own cache take over, or starts a new process.
   */
  void replaceOperator() {
    operator = null;
    time.after(time.delay(MAX_OUTAGE_MILLIS), this::startOperator);
  }

  private void startOperator() {
    operator = standby == null ? new OperatorProcess(this, framework, defaults) : standby;
    standby = time.chance(30) ? new OperatorProcess(this, framework, defaults) : null;
    truth.lastUnobservedAt = time.millis();
    operator.serve();
  }

  private void injectFault() {
    if (users.jobs().isEmpty()) {
      users.submit("a", framework);
    }
    JobTruth job = time.oneOf(users.jobs());
    int roll = time.between(0, 99);
    if (roll < 22 || (job.status.state().isFinal() && time.chance(40))) {
      actAsUser(job, job.status.state().isFinal() ? 0 : time.between(0, 11));
    } else if (roll < 80 && !job.existingPods().isEmpty()) {
      injectPodFault(time.oneOf(job.existingPods()));
    }
    if (operator != null && time.chance(20)) {
      operator.crashWithin(time.between(0, 5));
    } else if (operator != null && time.chance(10)) {
      operator.expireWatch();
    }
  }

  private void actAsUser(JobTruth job, int roll) {
    switch (roll) {
      case 0 -> users.resubmit(job);
      case 1, 2, 3 -> {
        if (job.params.isTrainJob()) {
          // Its size cannot be edited.
          runtimes.editOrDelete(job.params);
        } else {
          users.edit(job, params -> params.workers = time.between(params.minWorkers(), 4));
        }
      }
      case 4, 5 -> {
        users.edit(job, params -> params.suspended = true);
        time.after(
            time.delay(9000),
            () -> users.edit(job, params -> params.suspended = injectingFaults && time.chance(20)));
      }
      case 6, 7 -> users.edit(job, params -> params.suspended = params.invalid = false);
      case 8 -> users.edit(job, params -> params.invalid = true);
      case 9 -> users.occupyChildName(job);
      case 10 -> users.requestRestart(job);
      default -> {
        String resource =
            job.params.hasLauncher() && time.chance(50)
                ? SimulatedEtcd.CONFIG_MAPS
                : SimulatedEtcd.SERVICES;
        store.list(resource).stream()
            .findFirst()
            .ifPresent(child -> store.delete(resource, ApiPaths.nameOf(child), true));
      }
    }
  }

  private void injectPodFault(PodTruth pod) {
    switch (time.between(0, 15)) {
      case 0, 1 -> kubelets.exit(pod, 0);
      case 2, 3 -> kubelets.exit(pod, 1);
      case 4, 5 -> kubelets.exit(pod, 137);
      case 6, 7, 8 -> kubelets.remove(pod, true, false);
      case 9, 10, 11 -> kubelets.remove(pod, false, time.chance(40));
      case 12 -> kubelets.killNode(pod.node);
      case 13 -> {
        if (pod.running) {
          kubelets.evictForPressure(pod);
        }
      }
      default -> {
        if (pod.job.params.watchesForStalls) {
          kubelets.hang(pod.job);
        }
      }
    }
  }

  /** Each run lasts over ten minutes, so only its steps show that the restarts are futile. */
  private void checkThatABugEndsItsJob() {
    for (JobTruth job : users.jobs()) {
      JobParameters params = job.params;
      // In a gang, the failure of a Paddle job's master or pserver makes the restart a free one.
      if (!(params.isPaddle() && params.isGang())
          && params.followsProgress
          && params.maxFutileRestarts != null
          && !params.suspended
          && !job.status.state().isFinal()) {
        kubelets.introduceBug(job);
        runFor(Duration.ofMinutes(13).multipliedBy(params.maxFutileRestarts + 2));
        Invariant.CONVERGES.require(
            job.status.state().isFinal(), "a job is restarted in vain", job, job.status.cause());
      }
    }
  }

  private void settle() {
    runFor(SETTLING);
    Object last = checker.lastWrite();
    runFor(QUIET);
    Invariant.CONVERGES.require(last == checker.lastWrite(), "writes go on", checker.lastWrite());
    users.jobs().forEach(job -> ConvergenceCheck.check(job, store, kubelets::isAlive));
  }

  private void runFor(Duration length) {
    time.runFor(length, checker::afterStep);
  }
}
