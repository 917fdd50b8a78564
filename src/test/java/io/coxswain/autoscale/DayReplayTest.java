package io.coxswain.autoscale;

import static io.coxswain.autoscale.SimulatedCluster.TICK;
import static io.coxswain.autoscale.SimulatedCluster.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.template.ComputeResources;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

/**
 * Simulates a day of arriving jobs beside a service of varying size, first with elastic jobs and
 * then with fixed sizes. It prints the table in docs/autoscaling.md. {@code -Dseed=N} gives another
 * day.
 */
class DayReplayTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int DAY = ticks(Duration.ofDays(1));
  private static final int NODES = 12;
  private static final int CORES = 32;
  private static final int SERVICE_CORES = 2;

  /** What jobs and service together ask of the cluster over the day, as a share of its CPU. */
  private static final double DEMAND = 1.0;

  /** A job to submit. One unit of {@code work} is what one trainer does in one tick. */
  private record Submission(int arrival, int min, int max, int cores, long work) {}

  private record Result(
      double utilisation,
      double jobWait,
      double serviceWait,
      double turnaround,
      int done,
      int resizes) {}

  @Test
  void elasticJobsFillTheClusterAndStillLetOthersIn() {
    List<Submission> submissions = submissions();
    Result elastic = new Day(submissions, (min, max) -> min, (min, max) -> max).replay();
    Result small = new Day(submissions, Math::min, Math::min).replay();
    Result large = new Day(submissions, Math::max, Math::max).replay();

    System.out.printf(
        "Seed %d, %d jobs%n| Jobs | CPU in use | Wait of a job | Wait of a service pod"
            + " | Submission to end | Done in the day | Resizes |%n|---|---|---|---|---|---|---|%n",
        SEED, submissions.size());
    print("Elastic", elastic);
    print("Fixed at `min-instance`", small);
    print("Fixed at `max-instance`", large);
    assertThat(elastic.utilisation())
        .isGreaterThanOrEqualTo(0.9)
        .isGreaterThan(small.utilisation());
    assertThat(elastic.jobWait()).isLessThan(large.jobWait());
    assertThat(elastic.serviceWait()).isLessThan(large.serviceWait());
  }

  /** Generates jobs at random times, until they and the service together reach the demand. */
  private static List<Submission> submissions() {
    Random random = new Random(SEED);
    double left = DEMAND * NODES * CORES * DAY;
    for (int tick = 0; tick < DAY; tick++) {
      left -= SERVICE_CORES * serviceReplicas(tick);
    }
    List<Submission> submissions = new ArrayList<>();
    while (left > 0) {
      int min = 2 + random.nextInt(3);
      int max = min * (4 + random.nextInt(7));
      int cores = 2 << random.nextInt(2);
      long work = (long) min * ticks(Duration.ofMinutes(120 + random.nextInt(600)));
      // The cluster is not empty at midnight: the first jobs are left from the evening before.
      submissions.add(
          new Submission(submissions.size() < 6 ? 0 : random.nextInt(DAY), min, max, cores, work));
      left -= cores * work;
    }
    return submissions;
  }

  /** From a tenth of the cluster at 02:00 to half of it at 14:00. */
  private static int serviceReplicas(int tick) {
    double share = 0.3 - 0.2 * Math.cos(2 * Math.PI * (tick / (double) DAY - 2 / 24.0));
    return (int) (share * NODES * CORES / SERVICE_CORES);
  }

  private static final class Day {
    private final SimulatedCluster cluster = new SimulatedCluster().withNodes(NODES, CORES, 128, 0);
    private final Deque<SimulatedCluster.Pod> service = new ArrayDeque<>();
    private final List<Run> runs = new ArrayList<>();
    private long servicePods;
    private long serviceWait;

    private final class Run {
      final Submission submission;
      final int min;
      final int max;
      SimulatedCluster.Job job;
      long work;
      int started = -1;
      int ended = -1;

      Run(Submission submission, int min, int max) {
        this.submission = submission;
        this.min = min;
        this.max = max;
      }

      /**
       * Training is asynchronous, so each running trainer does its share, whatever the others do.
       */
      void step(int tick) {
        if (tick == submission.arrival()) {
          PodRequests trainer = requests(submission.cores(), 3L * submission.cores(), 0);
          job = cluster.job("job-" + runs.indexOf(this), min, max, min, trainer);
        }
        if (job == null || ended >= 0) {
          return;
        }
        // The image's start script waits for min-instance trainers.
        started = started < 0 && job.underWay ? tick : started;
        work += job.underWay ? job.working() : 0;
        if (work >= submission.work()) {
          ended = tick;
          job.end();
        }
      }
    }

    Day(List<Submission> submissions, IntBinaryOperator min, IntBinaryOperator max) {
      cluster.startUp = Duration.ofSeconds(30);
      cluster.grace = Duration.ofSeconds(30);
      for (Submission submission : submissions) {
        runs.add(
            new Run(
                submission,
                min.applyAsInt(submission.min(), submission.max()),
                max.applyAsInt(submission.min(), submission.max())));
      }
    }

    /** Goes on past midnight until every job has ended, so that slow jobs are not left out. */
    Result replay() {
      double used = 0;
      int resizes = 0;
      for (int tick = 0; runs.stream().anyMatch(run -> run.ended < 0) || tick < DAY; tick++) {
        assertThat(tick).as("the jobs end within three days").isLessThan(3 * DAY);
        scaleService(tick);
        for (Run run : runs) {
          run.step(tick);
        }
        cluster.advance();
        int changes = cluster.autoscale().size();
        if (tick < DAY) {
          resizes += changes;
          used += inUse();
          serviceWait += service.stream().filter(pod -> !pod.isRunning()).count();
        }
      }
      return new Result(
          used / DAY / cluster.capacity().millicores(),
          runs.stream()
              .mapToInt(run -> run.started - run.submission.arrival())
              .average()
              .orElseThrow(),
          serviceWait / (double) servicePods,
          runs.stream()
              .mapToInt(run -> run.ended - run.submission.arrival())
              .average()
              .orElseThrow(),
          (int) runs.stream().filter(run -> run.ended < DAY).count(),
          resizes);
    }

    /** Pods that are starting, stopping or waiting for their peers do no work, and do not count. */
    private long inUse() {
      ComputeResources services =
          cluster.requested(pod -> pod.owner.isEmpty() && pod.isRunning() && pod.goneAt == null);
      return services.millicores()
          + cluster.jobs.stream()
              .filter(job -> job.underWay)
              .mapToLong(job -> job.working() * job.requests.resources().millicores())
              .sum();
    }

    private void scaleService(int tick) {
      while (service.size() < serviceReplicas(tick)) {
        service.push(cluster.pod(requests(SERVICE_CORES, 4, 0)));
        servicePods += tick < DAY ? 1 : 0;
      }
      while (service.size() > serviceReplicas(tick)) {
        service.pop().delete();
      }
    }
  }

  private static void print(String jobs, Result result) {
    long seconds = TICK.toSeconds();
    System.out.printf(
        "| %s | %.1f%% | %.0f s | %.0f s | %.0f min | %d | %d |%n",
        jobs,
        100 * result.utilisation(),
        result.jobWait() * seconds,
        result.serviceWait() * seconds,
        result.turnaround() * seconds / 60,
        result.done(),
        result.resizes());
  }

  private static int ticks(Duration time) {
    return (int) time.dividedBy(TICK);
  }
}
