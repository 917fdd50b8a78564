package io.coxswain.autoscale;

import static io.coxswain.autoscale.SimulatedCluster.MAX_LOAD;
import static io.coxswain.autoscale.SimulatedCluster.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.template.ComputeResources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Checks each property on seeded random clusters. {@code -Dseeds=N} sets how many. */
class AutoscalerPropertiesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final int TICKS_TO_SETTLE = 60;

  @Test
  void everyPlanEndsAndKeepsJobsWithinTheirBounds() {
    forAll(
        (cluster, random) -> {
          disturb(cluster, random);
          for (ResizeDecision resize : cluster.run(TICKS_TO_SETTLE)) {
            SimulatedCluster.Job job = cluster.named(resize.uid());
            assertThat(resize.to()).isBetween(job.min, job.max).isNotEqualTo(resize.from());
          }
        });
  }

  @Test
  void sizesComeToRestAfterAnyChange() {
    forAll(
        (cluster, random) -> {
          for (int change = 0; change < 3; change++) {
            disturb(cluster, random);
            cluster.pods.forEach(
                pod -> pod.neverScheduled |= pod.owner.isEmpty() && random.nextInt(5) == 0);
            cluster.run(TICKS_TO_SETTLE);
            assertThat(cluster.run(10)).isEmpty();
          }
        });
  }

  @Test
  void onOneNodeNoJobEverTakesAStepBack() {
    forAll(
        (cluster, random) -> {
          cluster.nodes.subList(1, cluster.nodes.size()).clear();
          cluster.run(TICKS_TO_SETTLE);
          disturb(cluster, random);
          List<ResizeDecision> resizes = cluster.run(TICKS_TO_SETTLE);
          for (SimulatedCluster.Job job : cluster.jobs) {
            assertThat(resizes.stream().filter(resize -> resize.uid().equals(job.name)))
                .as("resizes of %s among %s", job.name, resizes)
                .hasSizeLessThanOrEqualTo(1);
          }
        });
  }

  @Test
  void aDecisionIsNotRepeatedWhileThePodsLagBehindIt() {
    forAll(
        (cluster, random) -> {
          cluster.run(TICKS_TO_SETTLE);
          disturb(cluster, random);
          cluster.advance();
          cluster.autoscale();
          assertThat(cluster.plan()).isEmpty();
        });
  }

  @Test
  void atRestNoJobCouldHaveAnotherTrainer() {
    forAll(
        (cluster, random) -> {
          cluster.run(TICKS_TO_SETTLE);
          cluster.pods.removeIf(pod -> pod.node == null && pod.owner.isEmpty());
          List.copyOf(cluster.jobs).stream().filter(job -> !job.underWay).forEach(job -> job.end());
          cluster.run(TICKS_TO_SETTLE);
          for (SimulatedCluster.Job job : cluster.jobs) {
            assertThat(
                    job.size < job.max
                        && job.requests.resources().fitsIn(headroom(cluster))
                        && cluster.hasNodeFor(job.requests))
                .as("%s could grow", job.name)
                .isFalse();
          }
        });
  }

  @Test
  void atRestNoOptionalTrainerHoldsWhatTheClusterIsShortOf() {
    forAll(
        (cluster, random) -> {
          cluster.run(TICKS_TO_SETTLE);
          disturb(cluster, random);
          cluster.run(TICKS_TO_SETTLE);
          ComputeResources excess = ComputeResources.NONE.minus(headroom(cluster));
          for (SimulatedCluster.Job job : cluster.jobs) {
            if (job.size > job.min) {
              assertThat(job.requests.resources().overlapWith(excess))
                  .isEqualTo(ComputeResources.NONE);
            }
          }
        });
  }

  @Test
  void everyGpuIsUsedWhenOneGpuTrainersWantThem() {
    forAll(
        (cluster, random) -> {
          cluster.nodes.clear();
          cluster.jobs.clear();
          cluster.pods.clear();
          cluster.withNodes(1 + random.nextInt(4), 64, 512, 8);
          for (int job = random.nextInt(4); job >= 0; job--) {
            cluster.job("job-" + job, 1, 40, 1, requests(random.nextInt(7), random.nextInt(50), 1));
          }
          cluster.run(TICKS_TO_SETTLE);
          assertThat(cluster.requested(SimulatedCluster.Pod::isRunning).gpus())
              .isEqualTo(cluster.capacity().gpus());
        });
  }

  @Test
  void aPodThatWantsOnlyGpusShrinksNoJobThatHasNone() {
    forAll(
        (cluster, random) -> {
          cluster.run(TICKS_TO_SETTLE);
          cluster.pods.removeIf(pod -> pod.node == null && pod.owner.isEmpty());
          List.copyOf(cluster.jobs).stream().filter(job -> !job.underWay).forEach(job -> job.end());
          cluster.run(TICKS_TO_SETTLE);
          cluster.pod(
              new PodRequests(new ComputeResources(0, 0, 1 + random.nextInt(8), 0), Set.of()));
          cluster.advance();
          assertThat(cluster.plan())
              .filteredOn(resize -> resize.to() < resize.from())
              .allMatch(resize -> cluster.named(resize.uid()).requests.resources().gpus() > 0);
        });
  }

  private static void forAll(BiConsumer<SimulatedCluster, Random> property) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(new Random(seed).nextLong());
      try {
        property.accept(randomCluster(random), random);
      } catch (AssertionError e) {
        throw new AssertionError("with seed " + seed + ": " + e.getMessage(), e);
      }
    }
  }

  private static SimulatedCluster randomCluster(Random random) {
    SimulatedCluster cluster = new SimulatedCluster();
    cluster.startUp = Duration.ofSeconds(random.nextInt(30));
    cluster.grace = Duration.ofSeconds(random.nextInt(40));
    for (int node = random.nextInt(5); node >= 0; node--) {
      cluster.withNodes(1, 16 << random.nextInt(3), 64 << random.nextInt(3), 4 * random.nextInt(3));
    }
    for (int job = random.nextInt(5); job >= 0; job--) {
      int min = 1 + random.nextInt(2);
      cluster.job("job-" + job, min, min + random.nextInt(16), min, randomRequests(random, 1));
    }
    return cluster;
  }

  /** Removes and adds pods that belong to no job. */
  private static void disturb(SimulatedCluster cluster, Random random) {
    new ArrayList<>(cluster.pods)
        .stream()
            .filter(pod -> pod.owner.isEmpty() && random.nextBoolean())
            .forEach(cluster.pods::remove);
    for (int pod = random.nextInt(5); pod > 0; pod--) {
      cluster.pod(randomRequests(random, 3));
    }
  }

  private static PodRequests randomRequests(Random random, int scale) {
    return requests(
        random.nextInt(12 * scale) / 2.0,
        random.nextInt(24 * scale),
        random.nextBoolean() ? 0 : 1 + random.nextInt(2 * scale));
  }

  /** The ceiling minus the load, computed from the pods and independently of the autoscaler. */
  private static ComputeResources headroom(SimulatedCluster cluster) {
    ComputeResources all = cluster.capacity();
    ComputeResources load =
        cluster.requested(
            pod ->
                cluster.nodes.stream()
                    .map(SchedulableNode::allocatable)
                    .anyMatch(pod.requests.resources()::fitsIn));
    return new ComputeResources(
            Math.round(all.millicores() * MAX_LOAD),
            (long) (all.memory() * MAX_LOAD),
            all.gpus(),
            all.pods())
        .minus(load);
  }
}
