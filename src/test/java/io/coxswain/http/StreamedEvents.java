package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.text.Json;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import tools.jackson.databind.JsonNode;

/** Collects the events that a client of the event stream has received. */
final class StreamedEvents implements Flow.Subscriber<String>, AutoCloseable {
  private record Event(String type, JsonNode job) {}

  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private volatile ResponseInfo head;
  private volatile Flow.Subscription subscription;
  private volatile boolean ended;
  private String type;

  BodySubscriber<Void> begin(ResponseInfo response) {
    head = response;
    return BodySubscribers.fromLineSubscriber(this);
  }

  void awaitOpen() {
    eventually(() -> assertThat(subscription).isNotNull());
    assertThat(head.statusCode()).isEqualTo(200);
    OpenApi.check(
        "/api/v1/events", 200, head.headers().firstValue("content-type").orElseThrow(), "");
  }

  /** Describes each event in the form {@code changed mnist Running}. */
  List<String> seen() {
    return events.stream()
        .map(e -> e.type() + " " + Json.text(e.job(), "name") + " " + Json.text(e.job(), "state"))
        .toList();
  }

  /** The data of every event. */
  String text() {
    return events.toString();
  }

  void await(String event) {
    eventually(() -> assertThat(seen()).contains(event));
    OpenApi.check("Job", events.element().job());
  }

  boolean hasEnded() {
    return ended;
  }

  @Override
  public void onSubscribe(Flow.Subscription lines) {
    subscription = lines;
    lines.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(String line) {
    if (line.startsWith("event: ")) {
      type = line.substring("event: ".length());
    } else if (line.startsWith("data: ")) {
      events.add(new Event(type, Json.parse(line.substring("data: ".length()))));
    }
  }

  @Override
  public void onError(Throwable cause) {
    ended = true;
  }

  @Override
  public void onComplete() {
    ended = true;
  }

  @Override
  public void close() {
    subscription.cancel();
  }
}
