package io.coxswain.kube.watch;

import static java.util.Objects.requireNonNull;

import io.coxswain.kube.Timers;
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
 * Keeps a {@link ResourceHandler} up to date with a collection, through any failure, until it is
 * closed.
 */
public final class Reflector {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);

  /** The server ends each watch after this long, so one that stays silent for longer is dead. */
  private static final Duration WATCH_LENGTH = Duration.ofSeconds(25);

  private static final Duration SILENCE = WATCH_LENGTH.plusSeconds(10);
  private static final Duration STUCK = SILENCE.multipliedBy(3);

  /** How long a watch that has been down gets to replay what was missed. */
  private static final Duration REPLAY = Duration.ofMillis(500);

  private final ApiServerConnection server;
  private final Timers timers;
  private final WatchQuery query;
  private final GuardedResourceHandler sink;
  private final Promise<Void> synced = Promise.promise();
  private final Promise<Void> settled = Promise.promise();
  private final WatchHealth health;

  /** Where the next watch resumes, or 0 if a list must come first. */
  private long version;

  /** Where the last watch had got to when a list became necessary. */
  private long versionBeforeList;

  /** Whether the server has been away for long enough to have been restored from a backup. */
  private boolean inDoubt;

  private @Nullable ListPageRequest page;
  private ApiServerConnection.@Nullable Exchange watch;
  private @Nullable ApiResponse broken;
  private Runnable onCurrent = () -> {};
  private Instant lastActive = Instant.now();
  private boolean closed;

  private Reflector(
      ApiServerConnection server, Timers timers, WatchQuery query, ResourceHandler handler) {
    this.server = server;
    this.timers = timers;
    this.query = query;
    this.sink = new GuardedResourceHandler(query.kind(), handler);
    this.health = new WatchHealth(query.kind().resource());
  }

  public static Reflector start(
      ApiServerConnection server, Timers timers, WatchQuery query, ResourceHandler handler) {
    Reflector listWatch = new Reflector(server, timers, query, handler);
    listWatch.resume();
    return listWatch;
  }

  /** Completes when the sink has had the first whole list. */
  public Future<Void> synced() {
    return synced.future();
  }

  /** Completes with {@link #synced}, or once it is plain that the server refuses the list. */
  public Future<Void> settled() {
    return settled.future();
  }

  /** Why the sink has had no news for a while. */
  public Optional<String> outage() {
    return health.outage();
  }

  /** False from a failure until the sink has had what it missed. */
  public boolean isCurrent() {
    return health.failures() == 0;
  }

  /** Runs a task each time that it becomes {@link #isCurrent current} again. */
  public void onCurrent(Runnable task) {
    onCurrent = task;
  }

  /** Whether it has stopped even trying. A server that is down is no fault of this process. */
  public boolean isStuck() {
    return !closed && Instant.now().isAfter(lastActive.plus(STUCK));
  }

  /** Resumes on a new connection, since a dead one would take long to notice. */
  public void reconnect() {
    if (watch != null && !watch.reply().isComplete()) {
      breakOff(ApiResponse.of(ApiResponse.NO_ANSWER, "the connection may be dead"));
    }
  }

  public void close() {
    closed = true;
    if (watch != null) {
      watch.cancel();
    }
    if (page != null) {
      page.cancel();
    }
  }

  private void resume() {
    if (closed) {
      return;
    }
    lastActive = Instant.now();
    if (version == 0) {
      sink.beginList();
      list("", new HashSet<>());
    } else if (isCurrent()) {
      watch();
    } else {
      server.send(query.latestVersion()).onSuccess(this::resumeUnlessRestored);
    }
  }

  /** A server accepts a watch from a version that it has yet to reach, and then says nothing. */
  private void resumeUnlessRestored(ApiResponse response) {
    if (closed) {
      return;
    }
    long latest = ApiPaths.versionOf(response.json(FieldFilter.IDENTITY));
    if (!response.ok()) {
      failed(response);
    } else if (latest != 0 && latest < version) {
      forgetVersion();
      resume();
    } else {
      watch();
    }
  }

  private void forgetVersion() {
    versionBeforeList = Math.max(versionBeforeList, version);
    version = 0;
  }

  private void list(String token, Set<String> uids) {
    page = new ListPageRequest(server, query, token, itemsInto(uids));
    page.result()
        .onSuccess(
            result -> {
              if (closed) {
                return;
              }
              if (!result.reply().ok()) {
                failed(result.reply());
              } else if (!result.next().isEmpty()) {
                list(result.next(), uids);
              } else {
                listed(uids, result.version());
              }
            });
  }

  private ListPageDecoder.Items itemsInto(Set<String> uids) {
    return new ListPageDecoder.Items() {
      @Override
      public void accept(JsonNode object) {
        lastActive = Instant.now();
        uids.add(ApiPaths.uidOf(object));
        sink.put(object, false);
      }

      @Override
      public void skipped() {
        sink.skipped();
      }
    };
  }

  private void listed(Set<String> uids, long listVersion) {
    if (listVersion < versionBeforeList) {
      LOG.warn(
          "The {} have gone back from version {} to {}, so etcd was restored; they were read again",
          query.kind().resource(),
          versionBeforeList,
          listVersion);
      sink.rewind();
    }
    version = listVersion;
    versionBeforeList = 0;
    inDoubt = false;
    page = null;
    sink.retain(uids, version);
    synced.tryComplete();
    settled.tryComplete();
    if (!closed) {
      watch();
    }
  }

  private void watch() {
    lastActive = Instant.now();
    broken = null;
    WatchEventDecoder events = new WatchEventDecoder(query.fields(), this::take);
    ApiServerConnection.Exchange exchange =
        server.stream(query.watch(version, WATCH_LENGTH).within(SILENCE), chunk -> feed(events, chunk));
    watch = exchange;
    Promise<Void> lasted = Promise.promise();
    exchange.opened().onSuccess(unused -> timers.after(REPLAY, lasted::complete));
    lasted
        .future()
        .onSuccess(
            unused -> {
              if (!exchange.reply().isComplete()) {
                recovered();
              }
            });
    exchange.reply().onSuccess(response -> watchEnded(response, lasted.future().isComplete()));
  }

  private void feed(WatchEventDecoder events, Buffer chunk) {
    lastActive = Instant.now();
    try {
      events.accept(chunk);
    } catch (RuntimeException e) {
      breakOff(ApiResponse.of(502, "the stream cannot be read: " + e.getMessage()));
      forgetVersion();
    }
  }

  private void take(JsonNode event) {
    if (broken != null || closed) {
      return;
    }
    JsonNode object = event.path("object");
    switch (Json.text(event, "type")) {
      case "ADDED", "MODIFIED" -> sink.put(object, true);
      case "DELETED" -> {
        sink.put(object, true);
        sink.remove(ApiPaths.uidOf(object));
      }
      case "BOOKMARK" -> {}
      default -> {
        breakOff(ApiResponse.of(object.path("code").asInt(502), Json.text(object, "message")));
        return;
      }
    }
    version = Math.max(version, ApiPaths.versionOf(object));
  }

  private void breakOff(ApiResponse why) {
    broken = why;
    requireNonNull(watch).cancel();
  }

  /** A watch that ends at once counts as a failure, or it could spin. */
  private void watchEnded(ApiResponse response, boolean lasted) {
    if (closed) {
      return;
    }
    if (broken != null) {
      failed(broken);
    } else if (response.ok() && lasted) {
      if (inDoubt) {
        // The watch has replayed what it could. A restored etcd may have passed our version since.
        forgetVersion();
      }
      resume();
    } else {
      failed(response.ok() ? ApiResponse.of(502, "the watch ends as soon as it begins") : response);
    }
  }

  private void failed(ApiResponse response) {
    boolean wasSilent = Instant.now().isAfter(lastActive.plus(SILENCE).minusSeconds(1));
    Duration pause = health.failed(response, server.isReachable(), wasSilent);
    inDoubt |= health.failures() > 1;
    if (response.code() == 410 || response.code() == 504) {
      forgetVersion();
    }
    if (health.crdIsGone() || (response.notFound() && !synced().isComplete())) {
      // Its CRD was removed, and with it every object.
      forgetVersion();
      sink.retain(Set.of(), Long.MAX_VALUE);
      synced.tryComplete();
    }
    if (synced().isComplete() || health.isRefused()) {
      settled.tryComplete();
    }
    timers.after(Durations.max(pause, Durations.min(response.retryAfter(), SILENCE)), this::resume);
  }

  private void recovered() {
    if (!isCurrent()) {
      health.recovered();
      onCurrent.run();
    }
  }
}
