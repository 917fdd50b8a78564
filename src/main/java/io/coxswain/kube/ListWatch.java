package io.coxswain.kube;

import static java.util.Objects.requireNonNull;

import io.coxswain.job.Durations;
import io.coxswain.job.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Keeps a {@link Sink} up to date with a collection, through any failure, until it is closed. */
public final class ListWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ListWatch.class);
  private static final int PAGE = 250;

  /** The server ends each watch after this long, so one that stays silent for longer is dead. */
  private static final Duration WATCH_LENGTH = Duration.ofSeconds(25);

  private static final Duration SILENCE = WATCH_LENGTH.plusSeconds(10);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);
  private static final Duration STUCK = SILENCE.multipliedBy(3);

  /** How long a watch that has been down gets to replay what was missed. */
  private static final Duration REPLAY = Duration.ofMillis(500);

  /** A server that is starting or busy refuses a request or two, which is no news. */
  private static final int STRIKES_TOLD = 3;

  private final ApiServer server;
  private final Timers timers;
  private final Query query;
  private final Sink sink;
  private final Promise<Void> synced = Promise.promise();
  private final Set<String> unreadable = new HashSet<>();
  private final Set<Integer> codesTold = new HashSet<>();

  /** Where the next watch resumes, or 0 if a list must come first. */
  private long version;

  private ApiServer.@Nullable Exchange watch;
  private @Nullable Reply broken;
  private int failures;
  private int strikes;
  private Runnable onCurrent = () -> {};
  private Instant lastActive = Instant.now();
  private boolean closed;

  private ListWatch(ApiServer server, Timers timers, Query query, Sink sink) {
    this.server = server;
    this.timers = timers;
    this.query = query;
    this.sink = sink;
  }

  public static ListWatch start(ApiServer server, Timers timers, Query query, Sink sink) {
    ListWatch listWatch = new ListWatch(server, timers, query, sink);
    listWatch.resume();
    return listWatch;
  }

  /** Completes when the sink has had the first whole list. */
  public Future<Void> synced() {
    return synced.future();
  }

  /** False from a failure until the sink has had what it missed. */
  public boolean isCurrent() {
    return failures == 0;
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
      breakOff(Reply.of(Reply.NO_ANSWER, "the connection may be dead"));
    }
  }

  public void close() {
    closed = true;
    if (watch != null) {
      watch.cancel();
    }
  }

  private void resume() {
    if (closed) {
      return;
    }
    if (version == 0) {
      list("", new HashSet<>());
    } else {
      watch();
    }
  }

  private void list(String token, Set<String> uids) {
    lastActive = Instant.now();
    server
        .send(query.page(PAGE, token))
        .onSuccess(
            reply -> {
              if (closed) {
                return;
              }
              JsonNode page = reply.ok() ? reply.json(query.fields().inList()) : Json.object();
              if (page.isMissingNode()) {
                server.couldNotRead(reply);
              }
              if (Resources.versionOf(page) == 0) {
                failed(reply);
              } else {
                takePage(page, uids);
              }
            });
  }

  private void takePage(JsonNode page, Set<String> uids) {
    for (JsonNode object : page.path("items")) {
      uids.add(Resources.uidOf(object));
      put(object, false);
    }
    String token = Json.text(page.path("metadata"), "continue");
    if (!token.isEmpty()) {
      list(token, uids);
      return;
    }
    version = Resources.versionOf(page);
    sink.retain(uids, version);
    unreadable.retainAll(uids);
    synced.tryComplete();
    resume();
  }

  private void watch() {
    lastActive = Instant.now();
    broken = null;
    ApiServer.Exchange exchange =
        server.stream(query.watch(version, WATCH_LENGTH).within(SILENCE), this::readerOf);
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
    exchange.reply().onSuccess(reply -> watchEnded(reply, lasted.future().isComplete()));
  }

  private Consumer<Buffer> readerOf(String mediaType) {
    EventStream events = new EventStream(mediaType, query.fields(), this::take);
    return chunk -> feed(events, chunk);
  }

  private void feed(EventStream events, Buffer chunk) {
    lastActive = Instant.now();
    try {
      events.accept(chunk);
    } catch (RuntimeException e) {
      breakOff(Reply.of(502, "the stream cannot be read: " + e.getMessage()));
      version = 0;
    }
  }

  private void take(JsonNode event) {
    if (broken != null || closed) {
      return;
    }
    JsonNode object = event.path("object");
    switch (Json.text(event, "type")) {
      case "ADDED", "MODIFIED" -> put(object, true);
      case "DELETED" -> {
        put(object, true);
        sink.remove(Resources.uidOf(object));
        unreadable.remove(Resources.uidOf(object));
      }
      case "BOOKMARK" -> {}
      default -> {
        breakOff(Reply.of(object.path("code").asInt(502), Json.text(object, "message")));
        return;
      }
    }
    version = Math.max(version, Resources.versionOf(object));
  }

  private void put(JsonNode object, boolean witnessed) {
    String uid = Resources.uidOf(object);
    try {
      sink.put(object, witnessed);
      unreadable.remove(uid);
    } catch (RuntimeException e) {
      sink.remove(uid);
      if (unreadable.add(uid)) {
        String namespace = Json.text(object.path("metadata"), "namespace");
        LOG.error(
            "Ignoring {} {}/{} ({}), which cannot be read",
            query.kind().name(),
            namespace,
            Resources.nameOf(object),
            uid,
            e);
      }
    }
  }

  private void breakOff(Reply why) {
    broken = why;
    requireNonNull(watch).cancel();
  }

  /** A watch that ends at once counts as a failure, or it could spin. */
  private void watchEnded(Reply reply, boolean lasted) {
    if (closed) {
      return;
    }
    if (broken != null) {
      failed(broken);
    } else if (reply.ok() && lasted) {
      resume();
    } else {
      failed(reply.ok() ? Reply.of(502, "the watch ends as soon as it begins") : reply);
    }
  }

  private void failed(Reply reply) {
    if (reply.code() == 410 || reply.notFound() || reply.code() == 504) {
      version = 0;
    }
    if (reply.notFound()) {
      // Its CRD was removed, and with it every object.
      sink.retain(Set.of(), Long.MAX_VALUE);
      synced.tryComplete();
    }
    if (isNews(reply)) {
      LOG.warn(
          "Cannot watch {}; trying again: {}",
          query.kind().resource(),
          reply.notFound() ? "its CRD is not installed" : reply.words());
    }
    Duration pause =
        failures == 0 ? Duration.ofMillis(100) : Durations.backOff(failures, LONGEST_PAUSE);
    failures++;
    timers.after(Durations.max(pause, Durations.min(reply.retryAfter(), SILENCE)), this::resume);
  }

  private boolean isNews(Reply reply) {
    if (!server.isReachable()) {
      return false;
    }
    boolean wasSilent = Instant.now().isAfter(lastActive.plus(SILENCE).minusSeconds(1));
    return (++strikes >= STRIKES_TOLD || wasSilent) && codesTold.add(reply.code());
  }

  private void recovered() {
    if (isCurrent()) {
      return;
    }
    if (!codesTold.isEmpty()) {
      LOG.info("Watching {} again", query.kind().resource());
    }
    failures = 0;
    strikes = 0;
    codesTold.clear();
    onCurrent.run();
  }
}
