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
 * A cluster in memory, around the real autoscaler. Like Kubernetes' own, its scheduler takes pods
 * oldest first and spreads them, so it seldom puts one where the autoscaler expected.
 */
final class SimulatedCluster {
  static final double MAX_LOAD = 0.97;
  static final Duration TICK = Duration.ofSeconds(10);

  private static final long GIB = 1L << 30;

  final List<SchedulableNode> hosts = new ArrayList<>();
  final List<Pod> pods = new ArrayList<>();
  final List<Training> jobs = new ArrayList<>();
  final RecoveringNodes recovery = new RecoveringNodes();
  Instant now = Instant.parse("2026-01-01T00:00:00Z");
  Duration startUp = Duration.ZERO;
  Duration grace = Duration.ZERO;

  final class Pod {
    final PodRequests requests;
    final Instant created = now;
    String owner = "";
    Replica replica;
    SchedulableNode host;
    Instant runsFrom;
    Instant goesAt;
    boolean turnedAway;

    /** Something that the autoscaler cannot see keeps it off every node. */
    boolean picky;

    Pod(PodRequests requests) {
      this.requests = requests;
      pods.add(this);
    }

    boolean isRunning() {
      return host != null && !now.isBefore(runsFrom);
    }

    void delete() {
      goesAt = goesAt != null ? goesAt : host == null ? now : now.plus(grace);
    }

    ActivePod asTenant() {
      Stage waiting = host == null && turnedAway ? Stage.TURNED_AWAY : Stage.STARTING;
      return new ActivePod(
          owner,
          replica,
          requests,
          created,
          host == null ? "" : host.name(),
          isRunning() ? Stage.RUNNING : waiting);
    }
  }

  final class Training {
    final String name;
    final int least;
    final int most;
    final PodRequests requests;
    final Map<Integer, Pod> trainers = new LinkedHashMap<>();
    int size;
    boolean underWay;
    Instant lastGrown = Instant.EPOCH;

    Training(String name, int least, int most, int size, PodRequests requests) {
      this.name = name;
      this.least = least;
      this.most = most;
      this.size = size;
      this.requests = requests;
      jobs.add(this);
    }

    long working() {
      return trainers.values().stream()
          .filter(pod -> pod.isRunning() && pod.goesAt == null)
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

  static PodRequests claim(double cores, long gibibytes, long gpus) {
    return new PodRequests(
        new ComputeResources(Math.round(cores * 1000), gibibytes * GIB, gpus, 1), Set.of());
  }

  SimulatedCluster withNodes(int count, int cores, long gibibytes, int gpus) {
    for (int each = 0; each < count; each++) {
      hosts.add(
          new SchedulableNode(
              "node-" + hosts.size(),
              new ComputeResources(cores * 1000L, gibibytes * GIB, gpus, 110)));
    }
    return this;
  }

  Pod pod(PodRequests requests) {
    return new Pod(requests);
  }

  Training job(String name, int least, int most, int size, PodRequests requests) {
    return new Training(name, least, most, size, requests);
  }

  /** What the autoscaler would do now. */
  List<ResizeDecision> plan() {
    List<ElasticJob> elastic =
        jobs.stream()
            .filter(job -> job.least < job.most && (job.underWay || job.size > job.least))
            .map(
                job ->
                    new ElasticJob(
                        job.name,
                        "trainer",
                        job.least,
                        job.most,
                        job.size,
                        job.requests,
                        job.lastGrown))
            .toList();
    return elastic.isEmpty()
        ? List.of()
        : Autoscaler.plan(
            hosts,
            recovery.recovering(now),
            pods.stream().map(Pod::asTenant).toList(),
            elastic,
            MAX_LOAD);
  }

  /** Stores what the autoscaler decides, which the pods do not show yet. */
  List<ResizeDecision> autoscale() {
    List<ResizeDecision> resizes = plan();
    for (ResizeDecision resize : resizes) {
      Training job = named(resize.uid());
      job.size = resize.to();
      job.lastGrown = resize.to() > resize.from() ? now : job.lastGrown;
    }
    return resizes;
  }

  /** Time passes, the operator creates and deletes pods, and the scheduler places them. */
  void advance() {
    now = now.plus(TICK);
    jobs.forEach(Training::reconcile);
    Predicate<Pod> gone = pod -> pod.goesAt != null && !now.isBefore(pod.goesAt);
    pods.removeIf(gone);
    jobs.forEach(job -> job.trainers.values().removeIf(gone));
    jobs.forEach(Training::reconcile);
    schedule();
    jobs.forEach(job -> job.underWay |= job.working() >= job.size);
  }

  /** Every resize in so many ticks. */
  List<ResizeDecision> run(int ticks) {
    List<ResizeDecision> resizes = new ArrayList<>();
    for (int tick = 0; tick < ticks; tick++) {
      advance();
      resizes.addAll(autoscale());
    }
    return resizes;
  }

  Training named(String name) {
    return jobs.stream().filter(job -> job.name.equals(name)).findFirst().orElseThrow();
  }

  ComputeResources capacity() {
    return hosts.stream()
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
    IdentityHashMap<SchedulableNode, ComputeResources> free = free();
    Set<PodRequests> hopeless = new HashSet<>();
    for (Pod pod : pods) {
      if (pod.host != null) {
        continue;
      }
      pod.host =
          pod.picky || hopeless.contains(pod.requests) ? null : emptiestFor(pod.requests, free);
      pod.turnedAway = pod.host == null;
      pod.runsFrom = now.plus(startUp);
      if (pod.host != null) {
        free.merge(pod.host, pod.requests.resources(), ComputeResources::minus);
      } else if (!pod.picky) {
        hopeless.add(pod.requests);
      }
    }
  }

  private SchedulableNode emptiestFor(
      PodRequests requests, IdentityHashMap<SchedulableNode, ComputeResources> free) {
    return hosts.stream()
        .filter(host -> requests.resources().fitsIn(free.get(host)) && hasPorts(host, requests))
        .max(
            comparingDouble(
                host -> free.get(host).millicores() / (double) host.allocatable().millicores()))
        .orElse(null);
  }

  private IdentityHashMap<SchedulableNode, ComputeResources> free() {
    IdentityHashMap<SchedulableNode, ComputeResources> free = new IdentityHashMap<>();
    hosts.forEach(host -> free.put(host, host.allocatable()));
    for (Pod pod : pods) {
      if (free.containsKey(pod.host)) {
        free.merge(pod.host, pod.requests.resources(), ComputeResources::minus);
      }
    }
    return free;
  }

  private boolean hasPorts(SchedulableNode host, PodRequests requests) {
    return requests.hostPorts().isEmpty()
        || pods.stream()
            .filter(pod -> host.equals(pod.host))
            .allMatch(pod -> Collections.disjoint(pod.requests.hostPorts(), requests.hostPorts()));
  }
}
