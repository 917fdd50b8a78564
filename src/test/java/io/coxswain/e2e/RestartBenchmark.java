package io.coxswain.e2e;

import io.coxswain.model.settings.Setting;
import io.coxswain.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Measures the time from a killed rank to the next training step, on real kubelets with real
 * PyTorch. Each pod stages data for 10 s, and the peer is frozen, as one that is stuck in a
 * collective is. The variants take turns, and {@code -Drounds=N} sets how often.
 */
@EndToEnd(EndToEnd.Needs.WHOLE_CLUSTER)
class RestartBenchmark {
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final List<String> PHASES =
      List.of("detection", "stopping", "starting", "rendezvous", "total");
  private static final Pattern STARTED = Pattern.compile("attempt 1 started at ([\\d.]+)");
  private static final Pattern STEPPED = Pattern.compile("attempt 1 stepped at ([\\d.]+)");

  private static final String STAGING =
      """
      {"name": "stage-data", "image": "%s", "command": ["sleep", "10"]}
      """
          .formatted(RealCluster.BASE_IMAGE);

  /** The nodes share this machine's clock. */
  private static final String KILL = "date +%s.%N; kill -KILL $0";

  private static final String AWAIT_END =
      "while [ -e /proc/$0/exe ]; do sleep 0.05; done; date +%s.%N";

  private enum Variant {
    NEW_PODS("new pods, their own grace of 30 s", "new-pods", "auto"),
    NEW_PODS_WITH_SHORT_GRACE("new pods, restart-grace 5s", "new-pods", "5s"),
    IN_PLACE("in place, its default grace of 5 s", "in-place", "auto");

    final String label;
    final String restart;
    final String grace;

    Variant(String label, String restart, String grace) {
      this.label = label;
      this.restart = restart;
      this.grace = grace;
    }
  }

  @Test
  void fromAKilledRankToTheNextStep(Namespace namespace) {
    Map<Variant, List<List<Double>>> rounds = new EnumMap<>(Variant.class);
    for (int round = 0; round < ROUNDS; round++) {
      for (Variant variant : Variant.values()) {
        String name = Setting.spell(variant) + "-" + round;
        rounds
            .computeIfAbsent(variant, unused -> new ArrayList<>())
            .add(measure(namespace, name, variant));
      }
    }
    print(rounds);
  }

  /** Returns the seconds of each phase. */
  private static List<Double> measure(Namespace namespace, String name, Variant variant) {
    TrainingRun training =
        TrainingRun.of(job(namespace, variant).named(name), name + "-master-0", name + "-worker-0");
    int checkpoint = training.awaitCheckpoint();
    RealCluster cluster = namespace.cluster();
    RealPod peer = training.first();
    String peerProcess = peer.rankProcess();
    String peerNode = peer.node();
    peer.signalRank("STOP");
    CompletableFuture<String> peerEnd =
        CompletableFuture.supplyAsync(
            () -> cluster.onNode(peerNode, "sh", "-c", AWAIT_END, peerProcess));

    RealPod killed = training.second();
    double fault =
        Double.parseDouble(cluster.onNode(killed.node(), "sh", "-c", KILL, killed.rankProcess()));
    LongAwait.await("the verdict")
        .pollInterval(Duration.ofMillis(50))
        .until(() -> training.job().status().at("/coxswain/attempt/number").asInt(0) == 1);
    double verdict = System.currentTimeMillis() / 1000.0;
    double stopped = Double.parseDouble(peerEnd.join());
    training.awaitSuccessResumedFrom(checkpoint);
    double started = latest(training, STARTED);
    double stepped = latest(training, STEPPED);
    training.job().onlyRestart(1);
    return List.of(
        verdict - fault, stopped - verdict, started - stopped, stepped - started, stepped - fault);
  }

  private static ExampleJob job(Namespace namespace, Variant variant) {
    String report = "print(f\"attempt {os.environ['COXSWAIN_ATTEMPT']} %s at {time.time()}\")\n";
    String pause = "time.sleep(STEP_SECONDS)";
    return ExampleJob.pyTorch(namespace)
        .withoutTorchrun()
        .endlessUntilResumed()
        .with("restart", variant.restart)
        .with("restart-grace", variant.grace)
        .editPods(
            pod ->
                pod.without("terminationGracePeriodSeconds")
                    .withArray("initContainers")
                    .add(Json.parse(STAGING)))
        .editProgram(program -> "import os, time\n" + report.formatted("started") + program)
        .replace(pause, "if step == start + 1: " + report.formatted("stepped") + "    " + pause);
  }

  private static double latest(TrainingRun training, Pattern line) {
    return Stream.of(training.first(), training.second())
        .mapToDouble(pod -> Double.parseDouble(pod.logged(line).get(0)))
        .max()
        .orElseThrow();
  }

  private static void print(Map<Variant, List<List<Double>>> rounds) {
    int total = PHASES.size() - 1;
    System.out.printf(
        "%nSeconds from a killed rank to the next step, median of %d%n%-36s", ROUNDS, "");
    PHASES.forEach(phase -> System.out.printf("%12s", phase));
    System.out.println("  range of the total");
    rounds.forEach(
        (variant, times) -> {
          System.out.printf("%-36s", variant.label);
          IntStream.rangeClosed(0, total)
              .forEach(phase -> System.out.printf("%12.1f", median(times, phase)));
          List<Double> totals = sorted(times, total);
          System.out.printf("  %.1f to %.1f%n", totals.get(0), totals.get(ROUNDS - 1));
        });
    for (Variant other : List.of(Variant.NEW_PODS, Variant.NEW_PODS_WITH_SHORT_GRACE)) {
      System.out.printf(
          "In place takes %.2f of the time of %s%n",
          median(rounds.get(Variant.IN_PLACE), total) / median(rounds.get(other), total),
          other.label);
    }
  }

  private static double median(List<List<Double>> rounds, int phase) {
    List<Double> times = sorted(rounds, phase);
    return (times.get((ROUNDS - 1) / 2) + times.get(ROUNDS / 2)) / 2;
  }

  private static List<Double> sorted(List<List<Double>> rounds, int phase) {
    return rounds.stream().map(times -> times.get(phase)).sorted().toList();
  }
}
