package io.coxswain.bench.comparison;

import io.coxswain.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lets the operator and other contenders take turns at each workload, and prints their ratios. */
@Command(name = "ComparisonBenchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class ComparisonBenchmark implements Callable<Integer> {
  private static final String OURS = "coxswain";
  private static final String ROW = "  %-36s %-24s %-24s %s%n";

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all but huge.")
  List<BenchmarkWorkload> workloads =
      List.of(
          BenchmarkWorkload.BURST,
          BenchmarkWorkload.WIDE,
          BenchmarkWorkload.SHARED,
          BenchmarkWorkload.RECOVER,
          BenchmarkWorkload.LARGE);

  @Option(names = "--rounds")
  int rounds = 5;

  @Option(
      names = "--beside",
      split = ",",
      description =
          "Of direct, job-controller, history, release, none, and the directory of another build."
              + " Default: the workload's own.")
  List<String> beside = List.of();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new ComparisonBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    for (BenchmarkWorkload workload : workloads) {
      List<String> others =
          (beside.isEmpty() ? workload.others() : beside)
              .stream().filter(name -> !name.equals("none")).toList();
      Map<String, List<Map<Measure, Double>>> results = takeTurns(workload, others);
      System.out.printf(
          "%n%s: %d jobs of %d, %d rounds, as median (range)%n",
          workload, workload.jobs, workload.workers, rounds);
      if (others.isEmpty()) {
        List<Map<Measure, Double>> ours = results.get(OURS);
        ours.get(0)
            .keySet()
            .forEach(
                measure -> System.out.printf(ROW, measure.label, spreadOf(ours, measure), "", ""));
      }
      for (String other : others) {
        printBeside(results.get(OURS), other, results.get(other));
      }
    }
    return 0;
  }

  private Map<String, List<Map<Measure, Double>>> takeTurns(
      BenchmarkWorkload workload, List<String> others) throws Exception {
    List<String> order = new ArrayList<>(others);
    order.add(OURS);
    Map<String, Contender> contenders = new LinkedHashMap<>();
    for (String name : order) {
      contenders.put(name, contender(name, workload));
    }
    Map<String, List<Map<Measure, Double>>> results = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (String name : order) {
        results
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(Trial.run(contenders.get(name), workload));
      }
      // A machine that slows down over time would otherwise favour whoever goes first.
      Collections.rotate(order, 1);
    }
    return results;
  }

  static Contender contender(String name, BenchmarkWorkload workload)
      throws IOException, InterruptedException {
    return switch (name) {
      case OURS -> new OperatorContender(Path.of(""), false, workload);
      case "history" -> new OperatorContender(Path.of(""), true, workload);
      case "release" -> {
        Release.FIRST.jar();
        yield new OperatorContender(Release.FIRST.sources(), false, workload);
      }
      case "direct" -> new DirectContender(workload);
      case "job-controller" -> {
        if (workload == BenchmarkWorkload.RECOVER) {
          throw new IllegalArgumentException(
              "The Job controller backs off before it replaces a pod");
        }
        yield new JobControllerContender();
      }
      default -> {
        if (!Files.isExecutable(Path.of(name, "coxswain"))) {
          throw new IllegalArgumentException("There is no contender " + name);
        }
        yield new OperatorContender(Path.of(name), false, workload);
      }
    };
  }

  /** Each ratio is taken within a round, so that drift between rounds cancels out. */
  private void printBeside(
      List<Map<Measure, Double>> ours, String name, List<Map<Measure, Double>> theirs) {
    System.out.printf(ROW, "", OURS, name, "ratio");
    for (Measure measure : ours.get(0).keySet()) {
      if (theirs.get(0).containsKey(measure)) {
        List<Double> ratios =
            IntStream.range(0, rounds)
                .mapToObj(round -> ours.get(round).get(measure) / theirs.get(round).get(measure))
                .toList();
        System.out.printf(
            ROW,
            measure.label,
            spreadOf(ours, measure),
            spreadOf(theirs, measure),
            Spread.of(ratios));
      }
    }
  }

  private static Spread spreadOf(List<Map<Measure, Double>> trials, Measure measure) {
    return Spread.of(trials.stream().map(trial -> trial.get(measure)).toList());
  }
}
