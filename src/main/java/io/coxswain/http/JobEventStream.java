package io.coxswain.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coxswain.cache.JobCache;
import io.coxswain.http.auth.Caller;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.Json;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobView;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands the cache's changes to the clients of the event stream. It belongs to the cache's loop. */
final class JobEventStream implements JobCache.Listener {
  static final int MOST_STREAMS = 256;
  static final int MOST_STREAMS_OF_ONE_CALLER = 64;

  /** A change, rendered once however many clients get it, and not at all if none does. */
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

    /** JSON escapes line breaks, so a job's text cannot begin an event of its own. */
    byte[] frame() {
      if (frame == null) {
        String data = Json.write(JobView.summary(job));
        frame = ("event: " + type + "\ndata: " + data + "\n\n").getBytes(UTF_8);
      }
      return frame;
    }
  }

  private record Subscription(String caller, JobFilter filter, EventStreamConnection client) {}

  private final Timers timers;
  private final Duration patience;
  private final Set<Subscription> subscriptions = new LinkedHashSet<>();

  /** A client is dropped if it takes longer than the patience to accept one write. */
  JobEventStream(Timers timers, Duration patience) {
    this.timers = timers;
    this.patience = patience;
  }

  /** Answers a request with every change from now on that the caller may see at the time. */
  void subscribe(
      HttpServerRequest request, String name, JobFilter filter, Supplier<Future<Caller>> caller) {
    long own = subscriptions.stream().filter(each -> each.caller().equals(name)).count();
    if (subscriptions.size() >= MOST_STREAMS || own >= MOST_STREAMS_OF_ONE_CALLER) {
      throw new HttpProblem(429, "Too many event streams are open. Close one, or try later.");
    }
    if (request.response().closed()) {
      return;
    }
    EventStreamConnection client = new EventStreamConnection(timers, request, caller, patience);
    Subscription subscription = new Subscription(name, filter, client);
    subscriptions.add(subscription);
    request.response().closeHandler(unused -> subscriptions.remove(subscription));
    client.open();
  }

  /** Keeps proxies from closing a quiet stream, and ends one whose token has expired. */
  void beat() {
    subscriptions.removeIf(subscription -> subscription.client().isClosed());
    subscriptions.forEach(subscription -> subscription.client().beat());
  }

  @Override
  public void jobChanged(@Nullable Job before, @Nullable Job after) {
    Event event =
        after == null ? new Event("deleted", requireNonNull(before)) : new Event("changed", after);
    for (Subscription subscription : subscriptions) {
      // A client that asked for one state must hear of a job that leaves it.
      JobFilter filter = subscription.filter();
      if (filter.matches(event.job()) || (before != null && filter.matches(before))) {
        subscription.client().offer(event);
      }
    }
  }

  @Override
  public void childrenChanged(JobKey job) {}
}
