package io.coxswain.bench;

import static io.coxswain.testing.Manifests.tfJob;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.sharding.OperatorProcesses;
import io.coxswain.testing.Await;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Measures how long a replica's jobs are not reconciled when it is stopped, killed or frozen: from
 * the signal until a job in one of its shards has its pod. That job is submitted only once the
 * Lease has gone, so that the replica itself cannot have served it.
 *
 * <p>The arguments are the number of rounds for each case (default 5) and the number of jobs that
 * run in the background (default 200).
 */
public final class TakeoverBenchmark {
  private static final long POLL_MILLIS = 10;
  private static final int RENEWAL_MILLIS = 2_000;

  private final TestNamespace namespace;
  private final OperatorProcesses operators;
  private final int rounds;
  private int probes;

  /** One measurement, in seconds. */
  private interface Round {
    double run(int number) throws Exception;
  }

  private TakeoverBenchmark(TestNamespace namespace, OperatorProcesses operators, int rounds) {
    this.namespace = namespace;
    this.operators = operators;
    this.rounds = rounds;
  }

  public static void main(String[] args) throws Exception {
    int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 5;
    int jobs = args.length > 1 ? Integer.parseInt(args[1]) : 200;
    try (TestCluster cluster = TestCluster.start(FrameworkRegistry.ALL)) {
      TestNamespace namespace = cluster.namespace();
      try (OperatorProcesses operators = new OperatorProcesses(namespace)) {
        new TakeoverBenchmark(namespace, operators, rounds).run(jobs);
      }
    }
  }

  private void run(int jobs) throws Exception {
    CoxswainProcess survivor = operators.launch();
    IntStream.range(0, jobs).forEach(job -> namespace.submit(tfJob("load-" + job, 2, "Never")));
    IntStream.range(0, jobs)
        .forEach(job -> namespace.awaitPods("load-" + job, 2).keySet().forEach(namespace::run));
    System.out.printf("%d running jobs, %d rounds; seconds: least, median, most%n", jobs, rounds);
    report("clean stop", round -> takeOver(survivor, "TERM", round));
    report("kill", round -> takeOver(survivor, "KILL", round));
    report("freeze", round -> takeOver(survivor, "STOP", round));
    AtomicReference<CoxswainProcess> onlyReplica = new AtomicReference<>(survivor);
    report("kill and restart of a sole replica", round -> restart(onlyReplica));
  }

  private double takeOver(CoxswainProcess survivor, String signal, int round) throws Exception {
    try (CoxswainProcess victim = operators.launch()) {
      operators.awaitSharing(survivor, victim);
      String job = operators.jobOf(victim, "probe" + probes++);
      // Each round sends its signal at a different point between two Lease renewals.
      Thread.sleep(RENEWAL_MILLIS + (long) RENEWAL_MILLIS * round / rounds);
      long start = System.nanoTime();
      victim.signal(signal);
      return secondsUntilReconciled(victim, job, start);
    }
  }

  private double restart(AtomicReference<CoxswainProcess> onlyReplica) throws Exception {
    CoxswainProcess victim = onlyReplica.get();
    long start = System.nanoTime();
    victim.close();
    onlyReplica.set(operators.launch());
    return secondsUntilReconciled(victim, "probe" + probes++, start);
  }

  private double secondsUntilReconciled(CoxswainProcess victim, String job, long start)
      throws Exception {
    poll(() -> !operators.hasLease(victim));
    namespace.submit(tfJob(job, 1, "Never"));
    poll(() -> !namespace.uidOf(job + "-worker-0").isEmpty());
    return (System.nanoTime() - start) / 1e9;
  }

  private void report(String name, Round round) throws Exception {
    double[] seconds = new double[rounds];
    for (int number = 0; number < rounds; number++) {
      seconds[number] = round.run(number);
    }
    Arrays.sort(seconds);
    System.out.printf(
        Locale.ROOT,
        "%-36s %5.2f %5.2f %5.2f%n",
        name,
        seconds[0],
        seconds[rounds / 2],
        seconds[rounds - 1]);
  }

  private static void poll(BooleanSupplier done) throws InterruptedException {
    long deadline = System.nanoTime() + Await.LIMIT.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("No replica took over");
      }
      Thread.sleep(POLL_MILLIS);
    }
  }
}
