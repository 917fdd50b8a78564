package io.coxswain.http;

import static java.util.stream.Collectors.toSet;

import io.coxswain.http.JobEventStream.Event;
import io.coxswain.http.auth.Caller;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client of the event stream. It has one write under way at a time, and meanwhile keeps only
 * the latest change of each job. It belongs to the cache's event loop.
 */
final class EventStreamConnection {
  private static final Logger LOG = LoggerFactory.getLogger(EventStreamConnection.class);
  private static final Duration GATHER = Duration.ofMillis(50);
  private static final int EVENTS_PER_WRITE = 250;
  private static final int MOST_JOBS_BEHIND = 50_000;
  private static final String COMMENT = ":\n\n";

  private final Timers timers;
  private final HttpServerRequest request;
  private final Supplier<Future<Caller>> caller;
  private final Duration patience;
  private final Map<String, Event> waitingByUid = new LinkedHashMap<>();
  private boolean busy;
  private boolean beatDue;
  private boolean dropped;

  EventStreamConnection(
      Timers timers,
      HttpServerRequest request,
      Supplier<Future<Caller>> caller,
      Duration patience) {
    this.timers = timers;
    this.request = request;
    this.caller = caller;
    this.patience = patience;
  }

  void open() {
    request
        .response()
        .setChunked(true)
        .putHeader("content-type", "text/event-stream")
        .putHeader("x-accel-buffering", "no")
        .write(COMMENT);
  }

  boolean isClosed() {
    return dropped || request.response().closed();
  }

  void offer(Event event) {
    if (!isClosed()) {
      waitingByUid.put(event.job().id().uid(), event);
      flushSoon();
    }
  }

  void beat() {
    beatDue = true;
    flushSoon();
  }

  private void flushSoon() {
    if (!busy) {
      busy = true;
      timers.after(GATHER, this::flush);
    }
  }

  /** Rights are checked for each write, because a stream can outlive them. */
  private void flush() {
    if (waitingByUid.size() > MOST_JOBS_BEHIND) {
      drop("it is too far behind");
      return;
    }
    List<Event> batch = waitingByUid.values().stream().limit(EVENTS_PER_WRITE).toList();
    batch.forEach(event -> waitingByUid.remove(event.job().id().uid()));
    Set<JobScope> scopes = batch.stream().map(event -> JobScope.of(event.job())).collect(toSet());
    caller
        .get()
        .compose(known -> known.mayList(scopes))
        .compose(visible -> write(batch, visible))
        .onComplete(unused -> carryOn(), cause -> drop(String.valueOf(cause.getMessage())));
  }

  private Future<Void> write(List<Event> batch, Predicate<Job> visible) {
    // Only a beat sends a comment: one for each hidden change would betray that there was one.
    Buffer frames = Buffer.buffer(beatDue ? COMMENT : "");
    beatDue = false;
    batch.stream()
        .filter(event -> visible.test(event.job()))
        .forEach(event -> frames.appendBytes(event.frame()));
    return frames.length() == 0
        ? Future.succeededFuture()
        : request.response().write(frames).timeout(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void carryOn() {
    busy = false;
    if (beatDue || !waitingByUid.isEmpty()) {
      flushSoon();
    }
  }

  private void drop(String reason) {
    LOG.debug("Ending the event stream of {}: {}", request.remoteAddress(), reason);
    dropped = true;
    waitingByUid.clear();
    // Vert.x's own close waits until the client has read all that was written, which may be never.
    var unused = ((HttpServerConnection) request.connection()).channelHandlerContext().close();
  }
}
