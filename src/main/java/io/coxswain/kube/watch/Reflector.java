package io.coxswain.kube.watch;

import static java.util.Objects.requireNonNull;

import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiCall;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Keeps a {@link ResourceHandler} up to date with a collection until it is closed, like the
 * reflector in client-go. It lists the collection, watches from the list's version, resumes after
 * any failure, and lists again when it cannot resume.
 *
 * <p>fabric8's informer is not used because it falls behind in a burst, stops for good at one
 * object that it cannot decode, and does not notice a dead socket.
 *
 * <p>The event loop of the {@link ApiServerConnection} owns it, and calls the handler.
 */
public final class Reflector {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);

  /**
   * How long a new watch must stay open before it is assumed to have replayed the missed events.
   */
  private static final Duration CATCH_UP_TIME = Duration.ofMillis(500);

  private final ThreadOwner owner = new ThreadOwner();
  private final ApiServerConnection server;
  private final Timers timers;
  private final WatchTimings timings;
  private final WatchQuery query;
  private final GuardedResourceHandler handler;
  private final Promise<Void> synced = Promise.promise();
  private final Promise<Void> syncedOrRefused = Promise.promise();
  private final WatchHealth health;

  /** The version from which the next watch resumes, or 0 if a list must come first. */
  private long version;

  /** The last version seen before a relist. If the list is older than this, etcd was restored. */
  private long versionBeforeRelist;

  /**
   * Whether the server was down for long enough that etcd could have been restored from a backup.
   */
  private boolean mayHaveBeenRestored;

  private @Nullable ListPageRequest page;
  private @Nullable ApiCall watch;

  /** Why we cancelled the current watch, or null if we have not. */
  private @Nullable ApiResponse abortReason;

  private Runnable onCurrent = () -> {};
  private Instant lastActive = Instant.now();
  private boolean closed;

  private Reflector(
      ApiServerConnection server,
      Timers timers,
      WatchQuery query,
      ResourceHandler handler,
      WatchTimings timings) {
    this.timings = timings;
    this.server = server;
    this.timers = timers;
    this.query = query;
    this.handler = new GuardedResourceHandler(query.kind(), handler);
    this.health = new WatchHealth(query.kind().resource(), timings);
  }

  public static Reflector start(
      ApiServerConnection server, Timers timers, WatchQuery query, ResourceHandler handler) {
    return start(server, timers, query, handler, WatchTimings.DEFAULT);
  }

  public static Reflector start(
      ApiServerConnection server,
      Timers timers,
      WatchQuery query,
      ResourceHandler handler,
      WatchTimings timings) {
    Reflector reflector = new Reflector(server, timers, query, handler, timings);
    reflector.resume();
    return reflector;
  }

  /** Completes when the handler has received the first whole list. */
  public Future<Void> synced() {
    return synced.future();
  }

  /** Completes with {@link #synced}, or earlier if the server keeps refusing the list. */
  public Future<Void> syncedOrRefused() {
    return syncedOrRefused.future();
  }

  /** Says why the watch is down, once it has been down for a while. */
  public Optional<String> outage() {
    return health.outage();
  }

  /** Returns false from a failure until the handler has received the changes that it missed. */
  public boolean isCurrent() {
    return health.failures() == 0;
  }

  /** Sets the task to run whenever the reflector becomes {@link #isCurrent current} again. */
  public void onCurrent(Runnable task) {
    assert owner.isCurrent();
    onCurrent = task;
  }

  /**
   * Returns whether the reflector has stopped even retrying, which would be a bug. It stays false
   * while the server is down, because restarting this process would not help then.
   */
  public boolean isStuck() {
    return !closed && Instant.now().isAfter(lastActive.plus(timings.idleTimeout().multipliedBy(3)));
  }

  /** Restarts the watch on a new connection, without waiting for a dead one to time out. */
  public void reconnect() {
    assert owner.isCurrent();
    if (watch != null && !watch.response().isComplete()) {
      abortWatch(ApiResponse.of(ApiResponse.NO_ANSWER, "the connection may be dead"));
    }
  }

  public void close() {
    assert owner.isCurrent();
    closed = true;
    if (watch != null) {
      watch.cancel();
    }
    if (page != null) {
      page.cancel();
    }
  }

  private void resume() {
    assert owner.isCurrent();
    if (closed) {
      return;
    }
    lastActive = Instant.now();
    if (version == 0) {
      handler.beginList();
      list("", new HashSet<>());
    } else if (isCurrent()) {
      watch();
    } else {
      server.send(query.latestVersion()).onSuccess(this::resumeUnlessRestored);
    }
  }

  /**
   * Relists if the server is behind our version, which means that etcd was restored. The server
   * would accept a watch from a version that it has not reached, and then send nothing.
   */
  private void resumeUnlessRestored(ApiResponse response) {
    if (closed) {
      return;
    }
    long latest = ApiPaths.versionOf(response.json(FieldFilter.IDENTITY));
    if (!response.ok()) {
      failed(response);
    } else if (latest != 0 && latest < version) {
      requireRelist();
      resume();
    } else {
      watch();
    }
  }

  private void requireRelist() {
    versionBeforeRelist = Math.max(versionBeforeRelist, version);
    version = 0;
  }

  private void list(String continueToken, Set<String> uids) {
    page = new ListPageRequest(server, query, continueToken, pageHandler(uids));
    page.result()
        .onSuccess(
            result -> {
              if (closed) {
                return;
              }
              if (!result.response().ok()) {
                failed(result.response());
              } else if (!result.continueToken().isEmpty()) {
                list(result.continueToken(), uids);
              } else {
                listEnded(uids, result.version());
              }
            });
  }

  private ListPageDecoder.ItemHandler pageHandler(Set<String> uids) {
    return new ListPageDecoder.ItemHandler() {
      @Override
      public void accept(JsonNode object) {
        lastActive = Instant.now();
        uids.add(ApiPaths.uidOf(object));
        handler.put(object, false);
      }

      @Override
      public void skippedOversized() {
        handler.skippedOversized();
      }
    };
  }

  private void listEnded(Set<String> uids, long listVersion) {
    if (listVersion < versionBeforeRelist) {
      LOG.warn(
          "The {} have gone back from version {} to {}, so etcd was restored; they were read again",
          query.kind().resource(),
          versionBeforeRelist,
          listVersion);
      handler.etcdRestored();
    }
    version = listVersion;
    versionBeforeRelist = 0;
    mayHaveBeenRestored = false;
    page = null;
    handler.retain(uids, version);
    synced.tryComplete();
    syncedOrRefused.tryComplete();
    if (!closed) {
      watch();
    }
  }

  private void watch() {
    lastActive = Instant.now();
    abortReason = null;
    WatchEventDecoder events = new WatchEventDecoder(query.fields(), this::handleEvent);
    ApiCall call =
        server.stream(
            query.watch(version, timings.watchTimeout()).withTimeout(timings.idleTimeout()),
            chunk -> decode(events, chunk));
    watch = call;
    Promise<Void> caughtUp = Promise.promise();
    call.opened().onSuccess(unused -> timers.after(CATCH_UP_TIME, caughtUp::complete));
    caughtUp
        .future()
        .onSuccess(
            unused -> {
              if (!call.response().isComplete()) {
                recovered();
              }
            });
    call.response().onSuccess(response -> watchEnded(response, caughtUp.future().isComplete()));
  }

  private void decode(WatchEventDecoder events, Buffer chunk) {
    assert owner.isCurrent();
    lastActive = Instant.now();
    try {
      events.accept(chunk);
    } catch (RuntimeException e) {
      abortWatch(ApiResponse.of(502, "the stream cannot be read: " + e.getMessage()));
      requireRelist();
    }
  }

  private void handleEvent(JsonNode event) {
    if (abortReason != null || closed) {
      return;
    }
    JsonNode object = event.path("object");
    switch (Json.text(event, "type")) {
      case "ADDED", "MODIFIED" -> handler.put(object, true);
      case "DELETED" -> {
        handler.put(object, true);
        handler.remove(ApiPaths.uidOf(object));
      }
      case "BOOKMARK" -> {}
      default -> {
        abortWatch(ApiResponse.of(object.path("code").asInt(502), Json.text(object, "message")));
        return;
      }
    }
    version = Math.max(version, ApiPaths.versionOf(object));
  }

  private void abortWatch(ApiResponse reason) {
    abortReason = reason;
    requireNonNull(watch).cancel();
  }

  /**
   * A watch that ends at once counts as a failure, or the reflector would restart it in a busy
   * loop.
   */
  private void watchEnded(ApiResponse response, boolean caughtUp) {
    assert owner.isCurrent();
    if (closed) {
      return;
    }
    if (abortReason != null) {
      failed(abortReason);
    } else if (response.ok() && caughtUp) {
      if (mayHaveBeenRestored) {
        // A restored etcd may have passed our version before we asked, which only a list reveals.
        // The list waits until now so that the watch could first replay the individual changes.
        requireRelist();
      }
      resume();
    } else {
      failed(response.ok() ? ApiResponse.of(502, "the watch ends as soon as it begins") : response);
    }
  }

  private void failed(ApiResponse response) {
    // The call measures its idle time with another clock, so this leaves some slack.
    Duration almostIdleTimeout = timings.idleTimeout().minus(timings.idleMargin().dividedBy(10));
    boolean timedOut = Instant.now().isAfter(lastActive.plus(almostIdleTimeout));
    Duration backoff = health.failed(response, server.isReachable(), timedOut);
    mayHaveBeenRestored |= health.failures() > 1;
    // 410 means that our version has been compacted, and 504 that the server has not reached it.
    if (response.code() == 410 || response.code() == 504) {
      requireRelist();
    }
    if (health.crdIsGone() || (response.notFound() && !synced().isComplete())) {
      // The CRD was deleted, and all of its objects with it.
      requireRelist();
      handler.retain(Set.of(), Long.MAX_VALUE);
      synced.tryComplete();
    }
    if (synced().isComplete() || health.isRefused()) {
      syncedOrRefused.tryComplete();
    }
    Duration retryAfter = Durations.min(response.retryAfter(), timings.idleTimeout());
    timers.after(Durations.max(backoff, retryAfter), this::resume);
  }

  private void recovered() {
    if (!isCurrent()) {
      health.recovered();
      onCurrent.run();
    }
  }
}
