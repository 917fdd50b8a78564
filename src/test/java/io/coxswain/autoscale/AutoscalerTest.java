package io.coxswain.autoscale;

import static io.coxswain.autoscale.SimulatedCluster.requests;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoscalerTest {
  private final SimulatedCluster cluster = new SimulatedCluster();

  /** Each job is written as its name, minimum, maximum, size, and cores for each trainer. */
  @ParameterizedTest(name = "{0} cores used by {1} and others: {2}")
  @CsvSource({
    "6, A 2 20 2 2, A+4",
    "12, A 1 5 3 1; B 1 9 2 1, B+2 A+1",
    "20, A 2 8 7 2, A-3",
    "24, A 2 8 3 2, A-1"
  })
  void onSixteenCoresJobsChangeAsInEdl(int used, String jobs, String changes) {
    cluster.withNodes(1, 16, 1000, 0);
    for (String job : jobs.split("; ", -1)) {
      String[] words = job.split(" ", -1);
      int[] numbers = List.of(words).stream().skip(1).mapToInt(Integer::parseInt).toArray();
      cluster.job(words[0], numbers[0], numbers[1], numbers[2], requests(numbers[3], 1, 0));
    }
    cluster.advance();
    while (cluster.requested(pod -> true).millicores() < used * 1000L) {
      cluster.pod(requests(1, 1, 0));
    }
    cluster.advance();

    assertThat(summary(cluster.plan())).isEqualTo(changes);
  }

  @Test
  void allEightOfEightGpusAreUsed() {
    cluster.withNodes(1, 64, 256, 8).job("A", 1, 20, 1, requests(0, 0, 1));

    assertThat(summary(cluster.run(20))).isEqualTo("A+7");
  }

  @Test
  void trainersThatRequestNothingAreBoundedByPodSlots() {
    cluster.withNodes(2, 1, 1, 0).job("A", 1, 9000, 1, requests(0, 0, 0));

    assertThat(summary(cluster.run(3))).isEqualTo("A+219");
  }

  @Test
  void onlyJobsThatHoldWhatIsShortShrink() {
    cluster.withNodes(1, 64, 256, 8).job("cpu", 1, 4, 4, requests(1, 1, 0));
    cluster.job("gpu", 1, 9, 8, requests(1, 1, 1));
    cluster.advance();
    cluster.pod(requests(1, 1, 2));

    assertThat(cluster.run(20))
        .containsExactly(new ResizeDecision("gpu", 8, 6, "The cluster is short of GPUs"));
  }

  @Test
  void aSmallTrainerStaysIfALargeOneMustGoAnyway() {
    cluster.withNodes(1, 100, 256, 0).job("small", 1, 2, 2, requests(1, 1, 0));
    cluster.job("large", 1, 9, 4, requests(20, 1, 0));
    cluster.advance();
    cluster.pod(requests(25, 1, 0));

    assertThat(summary(cluster.run(20))).isEqualTo("large-1");
  }

  @Test
  void aPodThatFitsNoEmptyNodeIsNoLoad() {
    cluster.withNodes(2, 16, 64, 0).job("A", 1, 4, 1, requests(4, 1, 0));
    cluster.pod(requests(30, 1, 0));
    cluster.pod(requests(16, 1, 1));

    assertThat(summary(cluster.run(20))).isEqualTo("A+3");
  }

  @Test
  void aTrainerMustFitOnOneNode() {
    cluster.withNodes(3, 64, 256, 3).job("A", 1, 9, 1, requests(1, 1, 2));

    assertThat(summary(cluster.run(20))).isEqualTo("A+2");
  }

  @Test
  void trainersOnTheHostNetworkGetANodeEach() {
    cluster.withNodes(3, 64, 256, 0);
    cluster.job("A", 1, 9, 1, new PodRequests(requests(1, 1, 0).resources(), Set.of(7164)));

    assertThat(summary(cluster.run(20))).isEqualTo("A+2");
  }

  @Test
  void trainersOnANodeThatIsNoLongerCapacityAreLeftAlone() {
    cluster.withNodes(1, 16, 64, 0).job("A", 1, 4, 4, requests(2, 1, 0));
    cluster.advance();
    cluster.withNodes(1, 4, 64, 0).nodes.remove(0);
    cluster.pod(requests(3, 1, 0));
    cluster.pod(requests(3, 1, 0));

    assertThat(cluster.run(20)).isEmpty();
  }

  @Test
  void trainersArePreemptedForAPodThatFitsOnNoSingleNode() {
    cluster.withNodes(2, 64, 256, 4).job("A", 1, 4, 4, requests(1, 1, 1));
    cluster.grace = Duration.ofSeconds(30);
    cluster.advance();
    SimulatedCluster.Pod wide = cluster.pod(requests(1, 1, 4));

    List<ResizeDecision> resizes = cluster.run(20);

    assertThat(wide.isRunning()).isTrue();
    assertThat(summary(resizes)).isEqualTo("A-3 A+3");
    assertThat(resizes.get(0).reason()).isEqualTo("A waiting pod needs room on node node-1");
  }

  @Test
  void aPodThatIsNeverScheduledDoesNotMakeAJobOscillate() {
    cluster.withNodes(2, 64, 256, 4).job("A", 1, 4, 4, requests(1, 1, 1));
    cluster.advance();
    cluster.pod(requests(1, 1, 4)).neverScheduled = true;
    cluster.run(12);

    assertThat(cluster.run(100)).isEmpty();
    assertThat(cluster.named("A").size).isEqualTo(4);
  }

  @Test
  void anOptionalTrainerThatFitsNowhereIsRemoved() {
    cluster.withNodes(2, 10, 64, 0).job("A", 1, 9, 3, requests(6, 1, 0));

    assertThat(cluster.run(20))
        .containsExactly(new ResizeDecision("A", 3, 2, "No node has room for one of the trainers"));
  }

  @Test
  void aJobGetsNoMoreUntilAllItsTrainersRun() {
    cluster.withNodes(1, 64, 64, 0).job("A", 1, 9, 2, requests(1, 1, 0));
    cluster.startUp = Duration.ofMinutes(1);

    assertThat(cluster.run(6)).isEmpty();
    assertThat(summary(cluster.run(1))).isEqualTo("A+7");
  }

  private static String summary(List<ResizeDecision> resizes) {
    return resizes.stream()
        .map(resize -> "%s%+d".formatted(resize.uid(), resize.to() - resize.from()))
        .collect(joining(" "));
  }
}
