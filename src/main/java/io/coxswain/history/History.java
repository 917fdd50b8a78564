package io.coxswain.history;

import io.coxswain.history.store.HistoryStore;
import io.coxswain.kube.queue.FairTaskQueue;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs calls to the {@link HistoryStore} away from the event loop. Writes have a thread of their
 * own, so that slow queries cannot hold up the recorder. The operator's event loop owns it.
 */
public final class History {
  private static final Logger LOG = LoggerFactory.getLogger(History.class);
  private static final int READERS = 3;
  private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);

  private final HistoryOptions options;
  private final HistoryStore store;
  private final WorkerExecutor writer;
  private final WorkerExecutor readers;
  private final FairTaskQueue reads = new FairTaskQueue(READERS, READERS - 1, 256);
  private Instant nextWarning = Instant.EPOCH;

  /** Does not connect yet. The first call does, and migrates the schema. */
  public History(Vertx vertx, HistoryOptions options) {
    this.options = options;
    this.store = new HistoryStore(options.url());
    this.writer =
        vertx.createSharedWorkerExecutor("coxswain-history-writer", 1, 10, TimeUnit.MINUTES);
    this.readers =
        vertx.createSharedWorkerExecutor("coxswain-history-readers", READERS, 10, TimeUnit.MINUTES);
  }

  public HistoryOptions options() {
    return options;
  }

  /** Runs one write after another. The caller reports a failure. */
  public <T> Future<T> write(Function<HistoryStore, T> call) {
    return writer.executeBlocking(() -> call.apply(store), false);
  }

  /**
   * Runs a query. Callers take turns, and the future fails with a {@link
   * RejectedExecutionException} if too many wait.
   */
  public <T> Future<T> read(String caller, Function<HistoryStore, T> call) {
    return reads
        .submit(caller, () -> readers.executeBlocking(() -> call.apply(store), false))
        .onFailure(this::warn);
  }

  /** Blocks until the connections are closed. */
  public void close() {
    store.close();
  }

  private void warn(Throwable cause) {
    Instant now = Instant.now();
    if (cause instanceof HistoryUnavailableException && now.isAfter(nextWarning)) {
      nextWarning = now.plus(WARNING_INTERVAL);
      LOG.warn("Cannot read the history at {}: {}", options.url(), cause.getMessage());
    }
  }
}
