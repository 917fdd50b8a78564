package io.coxswain.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.cache.JobChange;
import io.coxswain.http.auth.Caller;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.text.Json;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobScope;
import io.coxswain.view.JobView;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fans job changes out to the clients of {@code /api/v1/events}. The operator's event loop owns it.
 */
final class JobEventStream {
  static final int MAX_STREAMS = 256;
  static final int MAX_STREAMS_PER_CALLER = 64;

  /** One change to a job. It is rendered when first sent, and all clients share the result. */
  static final class Event {
    private final String type;
    private final Job job;
    private byte @Nullable [] frame;

    private Event(String type, Job job) {
      this.type = type;
      this.job = job;
    }

    Job job() {
      return job;
    }

    /** JSON escapes line breaks, so text from a job cannot inject an event into the stream. */
    byte[] frame() {
      if (frame == null) {
        String data = Json.write(JobView.summary(job));
        frame = ("event: " + type + "\ndata: " + data + "\n\n").getBytes(UTF_8);
      }
      return frame;
    }
  }

  private record Subscription(String caller, JobFilter filter, EventStreamConnection connection) {}

  private final ThreadOwner owner = new ThreadOwner();
  private final Timers timers;
  private final Duration writeTimeout;
  private final Set<Subscription> subscriptions = new LinkedHashSet<>();

  /** A client that takes longer than {@code writeTimeout} to accept one write is disconnected. */
  JobEventStream(Timers timers, Duration writeTimeout) {
    this.timers = timers;
    this.writeTimeout = writeTimeout;
  }

  /**
   * Starts to stream every later change that matches the filter and that the caller may see.
   *
   * @param scopes the filter's scopes that have jobs now
   * @param caller authenticates the request again, and is called before each write
   */
  void subscribe(
      HttpServerRequest request,
      String callerName,
      JobFilter filter,
      List<JobScope> scopes,
      Supplier<Future<Caller>> caller) {
    assert owner.isCurrent();
    long callersStreams =
        subscriptions.stream().filter(each -> each.caller().equals(callerName)).count();
    if (subscriptions.size() >= MAX_STREAMS || callersStreams >= MAX_STREAMS_PER_CALLER) {
      throw new HttpProblem(429, "Too many event streams are open. Close one, or try later.");
    }
    if (request.response().closed()) {
      return;
    }
    EventStreamConnection connection =
        new EventStreamConnection(timers, request, caller, writeTimeout);
    Subscription subscription = new Subscription(callerName, filter, connection);
    subscriptions.add(subscription);
    request.response().closeHandler(unused -> subscriptions.remove(subscription));
    connection.open(scopes);
  }

  /**
   * Keeps proxies from closing idle streams, and ends the streams whose tokens have expired or
   * whose permissions have changed.
   */
  void sendHeartbeats() {
    assert owner.isCurrent();
    subscriptions.removeIf(subscription -> subscription.connection().isClosed());
    subscriptions.forEach(subscription -> subscription.connection().sendHeartbeat());
  }

  void jobChanged(JobChange change) {
    assert owner.isCurrent();
    if (change.released()) {
      // The job was not deleted, so no event fits. A client lists again when its stream ends.
      List.copyOf(subscriptions).stream()
          .filter(each -> each.filter().matches(change.job()) && !each.connection().isClosed())
          .forEach(each -> each.connection().disconnect("a namespace is no longer served"));
      return;
    }
    Job before = change.before();
    Event event = new Event(change.after() == null ? "deleted" : "changed", change.job());
    for (Subscription subscription : subscriptions) {
      // Match the old version too, so that a client that filters by state learns when a job leaves
      // that state.
      JobFilter filter = subscription.filter();
      if (filter.matches(event.job()) || (before != null && filter.matches(before))) {
        subscription.connection().offer(event);
      }
    }
  }
}
