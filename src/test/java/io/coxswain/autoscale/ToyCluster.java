package io.coxswain.autoscale;

import static java.util.Comparator.comparingDouble;

import io.coxswain.autoscale.Tenant.Stage;
import io.coxswain.job.Replica;
import io.coxswain.job.Resources;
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
final class ToyCluster {
  static final double MAX_LOAD = 0.97;
  static final Duration TICK = Duration.ofSeconds(10);

  private static final long GIB = 1L << 30;

  final List<Host> hosts = new ArrayList<>();
  final List<Pod> pods = new ArrayList<>();
  final List<Training> jobs = new ArrayList<>();
  final NodeRecovery recovery = new NodeRecovery();
  Instant now = Instant.parse("2026-01-01T00:00:00Z");
  Duration startUp = Duration.ZERO;
  Duration grace = Duration.ZERO;

  final class Pod {
    final Claim claim;
    final Instant created = now;
    String owner = "";
    Replica replica;
    Host host;
    Instant runsFrom;
    Instant goesAt;
    boolean turnedAway;

    /** Something that the autoscaler cannot see keeps it off every node. */
    boolean picky;

    Pod(Claim claim) {
      this.claim = claim;
      pods.add(this);
    }

    boolean isRunning() {
      return host != null && !now.isBefore(runsFrom);
    }

    void delete() {
      goesAt = goesAt != null ? goesAt : host == null ? now : now.plus(grace);
    }

    Tenant asTenant() {
      Stage waiting = host == null && turnedAway ? Stage.TURNED_AWAY : Stage.STARTING;
      return new Tenant(
          owner,
          replica,
          claim,
          created,
          host == null ? "" : host.name(),
          isRunning() ? Stage.RUNNING : waiting);
    }
  }

  final class Training {
    final String name;
    final int least;
    final int most;
    final Claim claim;
    final Map<Integer, Pod> trainers = new LinkedHashMap<>();
    int size;
    boolean underWay;
    Instant lastGrown = Instant.EPOCH;

    Training(String name, int least, int most, int size, Claim claim) {
      this.name = name;
      this.least = least;
      this.most = most;
      this.size = size;
      this.claim = claim;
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
          Pod pod = new Pod(claim);
          pod.owner = name;
          pod.replica = new Replica("trainer", index);
          trainers.put(index, pod);
        }
      }
      trainers.values().stream().filter(pod -> pod.replica.index() >= size).forEach(Pod::delete);
    }
  }

  static Claim claim(double cores, long gibibytes, long gpus) {
    return new Claim(new Resources(Math.round(cores * 1000), gibibytes * GIB, gpus, 1), Set.of());
  }

  ToyCluster withNodes(int count, int cores, long gibibytes, int gpus) {
    for (int each = 0; each < count; each++) {
      hosts.add(
          new Host(
              "node-" + hosts.size(), new Resources(cores * 1000L, gibibytes * GIB, gpus, 110)));
    }
    return this;
  }

  Pod pod(Claim claim) {
    return new Pod(claim);
  }

  Training job(String name, int least, int most, int size, Claim claim) {
    return new Training(name, least, most, size, claim);
  }

  /** What the autoscaler would do now. */
  List<Resize> plan() {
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
                        job.claim,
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
  List<Resize> autoscale() {
    List<Resize> resizes = plan();
    for (Resize resize : resizes) {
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
  List<Resize> run(int ticks) {
    List<Resize> resizes = new ArrayList<>();
    for (int tick = 0; tick < ticks; tick++) {
      advance();
      resizes.addAll(autoscale());
    }
    return resizes;
  }

  Training named(String name) {
    return jobs.stream().filter(job -> job.name.equals(name)).findFirst().orElseThrow();
  }

  Resources capacity() {
    return hosts.stream().map(Host::allocatable).reduce(Resources.NONE, Resources::plus);
  }

  Resources requested(Predicate<Pod> which) {
    return pods.stream()
        .filter(which)
        .map(pod -> pod.claim.resources())
        .reduce(Resources.NONE, Resources::plus);
  }

  boolean hasNodeFor(Claim claim) {
    return emptiestFor(claim, free()) != null;
  }

  private void schedule() {
    IdentityHashMap<Host, Resources> free = free();
    Set<Claim> hopeless = new HashSet<>();
    for (Pod pod : pods) {
      if (pod.host != null) {
        continue;
      }
      pod.host = pod.picky || hopeless.contains(pod.claim) ? null : emptiestFor(pod.claim, free);
      pod.turnedAway = pod.host == null;
      pod.runsFrom = now.plus(startUp);
      if (pod.host != null) {
        free.merge(pod.host, pod.claim.resources(), Resources::minus);
      } else if (!pod.picky) {
        hopeless.add(pod.claim);
      }
    }
  }

  private Host emptiestFor(Claim claim, IdentityHashMap<Host, Resources> free) {
    return hosts.stream()
        .filter(host -> claim.resources().fitsIn(free.get(host)) && hasPorts(host, claim))
        .max(
            comparingDouble(
                host -> free.get(host).millicores() / (double) host.allocatable().millicores()))
        .orElse(null);
  }

  private IdentityHashMap<Host, Resources> free() {
    IdentityHashMap<Host, Resources> free = new IdentityHashMap<>();
    hosts.forEach(host -> free.put(host, host.allocatable()));
    for (Pod pod : pods) {
      if (free.containsKey(pod.host)) {
        free.merge(pod.host, pod.claim.resources(), Resources::minus);
      }
    }
    return free;
  }

  private boolean hasPorts(Host host, Claim claim) {
    return claim.hostPorts().isEmpty()
        || pods.stream()
            .filter(pod -> host.equals(pod.host))
            .allMatch(pod -> Collections.disjoint(pod.claim.hostPorts(), claim.hostPorts()));
  }
}
