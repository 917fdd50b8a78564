package io.coxswain.http;

import io.coxswain.http.JobEventStream.Event;
import io.coxswain.http.auth.Caller;
import io.coxswain.http.auth.ListPermissions;
import io.coxswain.kube.NettyChannels;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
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
 * Writes server-sent events to one client of {@code /api/v1/events}. Only one write is in flight at
 * a time. Meanwhile it keeps just the latest change of each job, which bounds the memory that a
 * slow client can use. The operator's event loop owns it.
 */
final class EventStreamConnection {
  private static final Logger LOG = LoggerFactory.getLogger(EventStreamConnection.class);
  private static final Duration BATCH_DELAY = Duration.ofMillis(50);
  private static final int EVENTS_PER_WRITE = 250;
  private static final int MAX_PENDING_JOBS = 50_000;

  /** An empty comment, which clients of server-sent events ignore. */
  private static final String HEARTBEAT = ":\n\n";

  private final ThreadOwner owner = new ThreadOwner();
  private final Timers timers;
  private final HttpServerRequest request;
  private final Supplier<Future<Caller>> caller;
  private final Duration writeTimeout;
  private final Map<String, Event> pendingByUid = new LinkedHashMap<>();
  private final ListPermissions permissions = new ListPermissions();
  private boolean flushing;
  private boolean heartbeatDue;
  private boolean disconnected;

  EventStreamConnection(
      Timers timers,
      HttpServerRequest request,
      Supplier<Future<Caller>> caller,
      Duration writeTimeout) {
    this.timers = timers;
    this.request = request;
    this.caller = caller;
    this.writeTimeout = writeTimeout;
  }

  /**
   * Sends the head of the response.
   *
   * @param scopes those that have jobs now. The client is about to list them, so its permissions
   *     there are recorded at once, to be compared with later ones.
   */
  void open(Collection<JobScope> scopes) {
    assert owner.isCurrent();
    request
        .response()
        .setChunked(true)
        .putHeader("content-type", "text/event-stream")
        .putHeader("x-accel-buffering", "no")
        .write(HEARTBEAT);
    if (!scopes.isEmpty()) {
      flushing = true;
      authorizeAndWrite(scopes, List.of());
    }
  }

  boolean isClosed() {
    return disconnected || request.response().closed();
  }

  void offer(Event event) {
    assert owner.isCurrent();
    if (!isClosed()) {
      pendingByUid.put(event.job().id().uid(), event);
      scheduleFlush();
    }
  }

  void sendHeartbeat() {
    assert owner.isCurrent();
    heartbeatDue = true;
    scheduleFlush();
  }

  private void scheduleFlush() {
    if (!flushing) {
      flushing = true;
      timers.after(BATCH_DELAY, this::flush);
    }
  }

  private void flush() {
    assert owner.isCurrent();
    if (pendingByUid.size() > MAX_PENDING_JOBS) {
      disconnect("it is too far behind");
      return;
    }
    List<Event> batch = pendingByUid.values().stream().limit(EVENTS_PER_WRITE).toList();
    batch.forEach(event -> pendingByUid.remove(event.job().id().uid()));
    Set<JobScope> scopes = new HashSet<>(heartbeatDue ? permissions.dueForCheck() : List.of());
    batch.forEach(event -> scopes.add(JobScope.of(event.job())));
    authorizeAndWrite(scopes, batch);
  }

  /**
   * Authenticates and authorizes the caller again for each write, because a stream can stay open
   * after its token has expired or its permissions have changed. No event can tell the client which
   * jobs it has gained or lost, so the stream then ends, and the client lists again.
   */
  private void authorizeAndWrite(Collection<JobScope> scopes, List<Event> batch) {
    caller
        .get()
        .compose(identified -> identified.mayListIn(scopes))
        .compose(
            allowed ->
                permissions.update(scopes, allowed)
                    ? Future.<Void>failedFuture("its permissions have changed")
                    : write(batch, allowed))
        .onComplete(
            unused -> finishFlush(), cause -> disconnect(String.valueOf(cause.getMessage())));
  }

  private Future<Void> write(List<Event> batch, Predicate<JobScope> allowed) {
    // Write nothing if the whole batch is hidden from the caller. Even a comment would reveal that
    // some job has changed.
    Buffer frames = Buffer.buffer(heartbeatDue ? HEARTBEAT : "");
    heartbeatDue = false;
    batch.stream()
        .filter(event -> allowed.test(JobScope.of(event.job())))
        .forEach(event -> frames.appendBytes(event.frame()));
    return frames.length() == 0
        ? Future.succeededFuture()
        : request.response().write(frames).timeout(writeTimeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void finishFlush() {
    assert owner.isCurrent();
    flushing = false;
    if (heartbeatDue || !pendingByUid.isEmpty()) {
      scheduleFlush();
    }
  }

  void disconnect(String reason) {
    assert owner.isCurrent();
    LOG.debug("Ending the event stream of {}: {}", request.remoteAddress(), reason);
    disconnected = true;
    pendingByUid.clear();
    NettyChannels.closeNow(request.connection());
  }
}
