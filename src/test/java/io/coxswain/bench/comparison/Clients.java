package io.coxswain.bench.comparison;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Sends requests over as many connections as the Job controller has workers. */
final class Clients implements AutoCloseable {
  static final int COUNT = 16;

  private final ExecutorService threads = Executors.newFixedThreadPool(COUNT);

  /** Runs a task for each index below {@code count}, in order, and waits for all of them. */
  <T> List<T> map(int count, IntFunction<T> task) {
    List<CompletableFuture<T>> results =
        IntStream.range(0, count)
            .mapToObj(index -> CompletableFuture.supplyAsync(() -> task.apply(index), threads))
            .toList();
    return results.stream().map(CompletableFuture::join).toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
