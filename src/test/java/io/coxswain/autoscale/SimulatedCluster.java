package io.coxswain.autoscale;

import static java.util.Comparator.comparingDouble;

import io.coxswain.autoscale.ActivePod.Stage;
import io.coxswain.model.Replica;
import io.coxswain.model.template.ComputeResources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A cluster in memory that runs the real autoscaler. Like kube-scheduler, its scheduler takes the
 * oldest pod first and spreads pods over the nodes, so it seldom puts one where the autoscaler
 * expected.
 */
final class SimulatedCluster {
  static final double MAX_LOAD = 0.97;
  static final Duration TICK = Duration.ofSeconds(10);

  private static final long GIB = 1L << 30;

  final List<SchedulableNode> nodes = new ArrayList<>();
  final List<Pod> pods = new ArrayList<>();
  final List<Job> jobs = new ArrayList<>();
  final RecoveringNodes recovery = new RecoveringNodes();
  Instant now = Instant.parse("2026-01-01T00:00:00Z");
  Duration startUp = Duration.ZERO;
  Duration grace = Duration.ZERO;

  private PlanInput lastInput;
  private List<ResizeDecision> lastPlan;

  private record PlanInput(
      List<SchedulableNode> nodes,
      Set<String> recovering,
      List<ActivePod> pods,
      List<ElasticJob> jobs) {}

  final class Pod {
    final PodRequests requests;
    final Instant created = now;
    String owner = "";
    Replica replica;
    SchedulableNode node;
    Instant runsFrom;
    Instant goneAt;
    boolean unschedulable;

    /**
     * Whether something that the autoscaler cannot see, such as affinity, keeps it off all nodes.
     */
    boolean neverScheduled;

    Pod(PodRequests requests) {
      this.requests = requests;
      pods.add(this);
    }

    boolean isRunning() {
      return node != null && !now.isBefore(runsFrom);
    }

    void delete() {
      goneAt = goneAt != null ? goneAt : node == null ? now : now.plus(grace);
    }

    ActivePod toActivePod() {
      Stage waiting = node == null && unschedulable ? Stage.UNSCHEDULABLE : Stage.STARTING;
      return new ActivePod(
          owner,
          replica,
          requests,
          created,
          node == null ? "" : node.name(),
          isRunning() ? Stage.RUNNING : waiting);
    }
  }

  final class Job {
    final String name;
    final int min;
    final int max;
    final PodRequests requests;
    final Map<Integer, Pod> trainers = new LinkedHashMap<>();
    int size;
    boolean underWay;
    Instant lastGrown = Instant.EPOCH;

    Job(String name, int min, int max, int size, PodRequests requests) {
      this.name = name;
      this.min = min;
      this.max = max;
      this.size = size;
      this.requests = requests;
      jobs.add(this);
    }

    long working() {
      return trainers.values().stream()
          .filter(pod -> pod.isRunning() && pod.goneAt == null)
          .count();
    }

    void end() {
      trainers.values().forEach(pods::remove);
      jobs.remove(this);
    }

    private void reconcile() {
      for (int index = 0; index < size; index++) {
        if (!trainers.containsKey(index)) {
          Pod pod = new Pod(requests);
          pod.owner = name;
          pod.replica = new Replica("trainer", index);
          trainers.put(index, pod);
        }
      }
      trainers.values().stream().filter(pod -> pod.replica.index() >= size).forEach(Pod::delete);
    }
  }

  static PodRequests requests(double cores, long gibibytes, long gpus) {
    return new PodRequests(
        new ComputeResources(Math.round(cores * 1000), gibibytes * GIB, gpus, 1), Set.of());
  }

  SimulatedCluster withNodes(int count, int cores, long gibibytes, int gpus) {
    for (int each = 0; each < count; each++) {
      nodes.add(
          new SchedulableNode(
              "node-" + nodes.size(),
              new ComputeResources(cores * 1000L, gibibytes * GIB, gpus, 110)));
    }
    return this;
  }

  Pod pod(PodRequests requests) {
    return new Pod(requests);
  }

  Job job(String name, int min, int max, int size, PodRequests requests) {
    return new Job(name, min, max, size, requests);
  }

  /** What the autoscaler would do now. */
  List<ResizeDecision> plan() {
    List<ElasticJob> elastic =
        jobs.stream()
            .filter(job -> job.min < job.max && (job.underWay || job.size > job.min))
            .map(
                job ->
                    new ElasticJob(
                        job.name,
                        "trainer",
                        job.min,
                        job.max,
                        job.size,
                        job.requests,
                        job.lastGrown))
            .toList();
    if (elastic.isEmpty()) {
      return List.of();
    }
    PlanInput input =
        new PlanInput(
            List.copyOf(nodes),
            recovery.recovering(now),
            pods.stream().map(Pod::toActivePod).toList(),
            elastic);
    // The autoscaler is a pure function, and most ticks change nothing that it sees.
    if (!input.equals(lastInput)) {
      lastInput = input;
      lastPlan =
          Autoscaler.plan(input.nodes(), input.recovering(), input.pods(), input.jobs(), MAX_LOAD);
    }
    return lastPlan;
  }

  /** Applies the autoscaler's decisions to the jobs' sizes. The pods follow at the next tick. */
  List<ResizeDecision> autoscale() {
    List<ResizeDecision> resizes = plan();
    for (ResizeDecision resize : resizes) {
      Job job = named(resize.uid());
      job.size = resize.to();
      job.lastGrown = resize.to() > resize.from() ? now : job.lastGrown;
    }
    return resizes;
  }

  /** Moves on by one tick: the operator creates and deletes pods, and the scheduler places them. */
  void advance() {
    now = now.plus(TICK);
    jobs.forEach(Job::reconcile);
    Predicate<Pod> gone = pod -> pod.goneAt != null && !now.isBefore(pod.goneAt);
    pods.removeIf(gone);
    jobs.forEach(job -> job.trainers.values().removeIf(gone));
    jobs.forEach(Job::reconcile);
    schedule();
    jobs.forEach(job -> job.underWay |= job.working() >= job.size);
  }

  /** Runs for this many ticks, and returns every resize that was decided. */
  List<ResizeDecision> run(int ticks) {
    List<ResizeDecision> resizes = new ArrayList<>();
    for (int tick = 0; tick < ticks; tick++) {
      advance();
      resizes.addAll(autoscale());
    }
    return resizes;
  }

  Job named(String name) {
    return jobs.stream().filter(job -> job.name.equals(name)).findFirst().orElseThrow();
  }

  ComputeResources capacity() {
    return nodes.stream()
        .map(SchedulableNode::allocatable)
        .reduce(ComputeResources.NONE, ComputeResources::plus);
  }

  ComputeResources requested(Predicate<Pod> which) {
    return pods.stream()
        .filter(which)
        .map(pod -> pod.requests.resources())
        .reduce(ComputeResources.NONE, ComputeResources::plus);
  }

  boolean hasNodeFor(PodRequests requests) {
    return emptiestFor(requests, free()) != null;
  }

  private void schedule() {
    List<Pod> pending = pods.stream().filter(pod -> pod.node == null).toList();
    if (pending.isEmpty()) {
      return;
    }
    IdentityHashMap<SchedulableNode, ComputeResources> free = free();
    Set<PodRequests> unplaceable = new HashSet<>();
    for (Pod pod : pending) {
      pod.node =
          pod.neverScheduled || unplaceable.contains(pod.requests)
              ? null
              : emptiestFor(pod.requests, free);
      pod.unschedulable = pod.node == null;
      pod.runsFrom = now.plus(startUp);
      if (pod.node != null) {
        free.merge(pod.node, pod.requests.resources(), ComputeResources::minus);
      } else if (!pod.neverScheduled) {
        unplaceable.add(pod.requests);
      }
    }
  }

  private SchedulableNode emptiestFor(
      PodRequests requests, IdentityHashMap<SchedulableNode, ComputeResources> free) {
    return nodes.stream()
        .filter(node -> requests.resources().fitsIn(free.get(node)) && hasPorts(node, requests))
        .max(
            comparingDouble(
                node -> free.get(node).millicores() / (double) node.allocatable().millicores()))
        .orElse(null);
  }

  private IdentityHashMap<SchedulableNode, ComputeResources> free() {
    IdentityHashMap<SchedulableNode, ComputeResources> free = new IdentityHashMap<>();
    nodes.forEach(node -> free.put(node, node.allocatable()));
    for (Pod pod : pods) {
      if (free.containsKey(pod.node)) {
        free.merge(pod.node, pod.requests.resources(), ComputeResources::minus);
      }
    }
    return free;
  }

  private boolean hasPorts(SchedulableNode node, PodRequests requests) {
    return requests.hostPorts().isEmpty()
        || pods.stream()
            .filter(pod -> node.equals(pod.node))
            .allMatch(pod -> Collections.disjoint(pod.requests.hostPorts(), requests.hostPorts()));
  }
}
