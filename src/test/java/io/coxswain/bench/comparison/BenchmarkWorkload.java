package io.coxswain.bench.comparison;

import java.util.List;
import java.util.Locale;

/** What the contenders are given to do, and whom the operator is compared with by default. */
enum BenchmarkWorkload {
  BURST(200, 5, "direct,release,history"),
  WIDE(1, 500, "direct"),
  SHARED(200, 5, "job-controller"),
  RECOVER(400, 5, "direct"),
  LARGE(2_000, 5, "direct,job-controller"),
  HUGE(10_000, 5, "none");

  final int jobs;
  final int workers;
  private final String others;

  BenchmarkWorkload(int jobs, int workers, String others) {
    this.jobs = jobs;
    this.workers = workers;
    this.others = others;
  }

  List<String> others() {
    return List.of(others.split(","));
  }

  boolean sharesService() {
    return this == SHARED;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
