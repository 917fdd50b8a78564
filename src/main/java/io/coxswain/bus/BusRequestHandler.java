package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.history.History;
import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.store.OutcomeFeed;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.view.FailureLogView;
import io.coxswain.view.JobIndex;
import io.coxswain.view.JobView;
import io.coxswain.view.history.HistoryParameters;
import io.coxswain.view.history.HistoryView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Answers get, list and wait requests from the cache, and the feed from the history. This is the
 * only path from the public bus into the operator's event loop, and it cannot change anything.
 *
 * <p>{@link #handle} is called on the bus's event loop. Everything else runs on the operator's.
 */
final class BusRequestHandler {
  private static final Logger LOG = LoggerFactory.getLogger(BusRequestHandler.class);
  private static final int MAX_QUEUED_REQUESTS = 1024;

  /** Logs are never sent over the bus, because it cannot tell who the caller is. */
  private static final FailureLogView NO_LOGS =
      FailureLogView.withheld("The event bus carries no logs. Use the HTTP API.");

  /**
   * The reply is a supplier, so that the JSON is rendered on the bus's event loop and not the
   * operator's.
   */
  private record QueuedRequest(
      BusRequest request, Future<Void> abandoned, Promise<Supplier<JsonNode>> reply) {}

  private final Context operatorLoop;
  private final JobCache cache;
  private final BooleanSupplier serving;
  private final RetentionPolicy retention;
  private final Optional<History> history;
  private final JobIndex index;
  private final JobCompletionWaiters waiters;
  private final BoundedQueue<QueuedRequest> queue = new BoundedQueue<>(MAX_QUEUED_REQUESTS);

  /** Must be called on the operator's event loop. */
  BusRequestHandler(
      Context operatorLoop,
      JobCache cache,
      BooleanSupplier serving,
      RetentionPolicy retention,
      Optional<History> history,
      int maxWaiters) {
    this.history = history;
    this.operatorLoop = operatorLoop;
    this.cache = cache;
    this.serving = serving;
    this.retention = retention;
    this.index = JobIndex.over(cache);
    this.waiters = new JobCompletionWaiters(operatorLoop.owner(), cache, maxWaiters);
    ResourceEventBus.subscribeToJobChanges(operatorLoop.owner(), waiters::jobChanged);
    queue.deliverTo(operatorLoop, this::process);
  }

  /**
   * Completes with the reply on the caller's context. It fails only with a {@link ReplyException}.
   *
   * @param abandoned completes if the caller disconnects, which cancels a wait request
   */
  Future<JsonObject> handle(
      Context caller, BusAddress address, @Nullable Object body, Future<Void> abandoned) {
    Promise<Supplier<JsonNode>> reply = Promise.promise();
    Promise<Supplier<JsonNode>> onCallerContext = Promise.promise();
    reply
        .future()
        .onComplete(outcome -> caller.runOnContext(unused -> onCallerContext.handle(outcome)));
    return Future.succeededFuture()
        .map(unused -> new QueuedRequest(BusRequest.parse(address, body), abandoned, reply))
        .compose(
            queued ->
                queue.offer(queued)
                    ? onCallerContext.future()
                    : Future.failedFuture(
                        Failure.UNAVAILABLE.because("too many requests are queued; ask again")))
        .map(view -> BusJson.of(view.get()))
        .recover(cause -> Future.failedFuture(toReplyException(cause)));
  }

  /** Fails all pending wait requests. Must be called on the operator's event loop. */
  void failWaiters() {
    waiters.failAll();
  }

  /**
   * Executes one request, then pauses the queue for as long as that took. A flood of requests can
   * therefore use at most half of the operator's event loop.
   */
  private Future<?> process(QueuedRequest queued) {
    long start = System.nanoTime();
    Future.succeededFuture(queued).compose(this::execute).onComplete(queued.reply());
    return operatorLoop.owner().timer(Math.max(1, System.nanoTime() - start), TimeUnit.NANOSECONDS);
  }

  private Future<Supplier<JsonNode>> execute(QueuedRequest queued) {
    BusRequest request = queued.request();
    if (!serving.getAsBoolean()) {
      throw Failure.UNAVAILABLE.because("this replica is starting or stopping; ask again");
    }
    if (request instanceof BusRequest.WaitForJob wait) {
      return waiters.awaitFinished(wait, queued.abandoned()).map(summary -> () -> summary);
    }
    if (request instanceof BusRequest.GetJob get) {
      Job job = cache.job(get.job()).orElseThrow(() -> JobCompletionWaiters.noSuchJob(get.job()));
      List<ChildResource> children = cache.children(get.job());
      return Future.succeededFuture(() -> JobView.detail(job, children, retention, NO_LOGS));
    }
    if (request instanceof BusRequest.ReadOutcomes feed) {
      return history
          .orElseThrow(() -> Failure.NO_HISTORY.because(HistoryParameters.NOT_CONFIGURED))
          .read(
              "event bus",
              store -> store.outcomes(feed.jobs(), feed.cursor(), Long.MAX_VALUE, feed.limit()))
          .map(outcomes -> () -> HistoryView.outcomes(outcomes));
    }
    JobIndex.Page page = index.select(((BusRequest.ListJobs) request).query(), job -> true);
    return Future.succeededFuture(page::toJson);
  }

  private static ReplyException toReplyException(Throwable cause) {
    if (cause instanceof ReplyException reply) {
      return reply;
    }
    if (cause instanceof OutcomeFeed.CursorExpiredException) {
      return Failure.CURSOR_EXPIRED.because(String.valueOf(cause.getMessage()));
    }
    if (cause instanceof HistoryUnavailableException) {
      return Failure.UNAVAILABLE.because(HistoryUnavailableException.FOR_CALLERS);
    }
    if (cause instanceof RejectedExecutionException) {
      return Failure.UNAVAILABLE.because("too many requests wait for the history; ask again");
    }
    LOG.error("Cannot answer a request from the event bus", cause);
    return Failure.INTERNAL.because("the operator failed to answer; its log says why");
  }
}
