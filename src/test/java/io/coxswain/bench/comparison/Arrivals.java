package io.coxswain.bench.comparison;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.TestCluster;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Watches a collection, and notes by {@link System#nanoTime} when each object was created and when
 * it first changed. A job's first change is its first status.
 */
final class Arrivals implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(20);

  private final Map<String, Long> created = new HashMap<>();
  private final Map<String, Long> changed = new HashMap<>();
  private final Stream<String> events;
  private long lastCreation;
  private long lastFirstChange;
  private long longestWaitForChange;
  private boolean ended;

  Arrivals(TestCluster cluster, String collection) throws IOException, InterruptedException {
    events = cluster.watchMetadata(collection);
    Thread reader = new Thread(this::read, "watch");
    reader.setDaemon(true);
    reader.start();
  }

  /** Returns the time at which the last of them was created. */
  synchronized long awaitCreated(int count) throws InterruptedException {
    await(() -> created.size() >= count);
    return lastCreation;
  }

  synchronized long awaitCreated(String name) throws InterruptedException {
    await(() -> created.containsKey(name));
    return created.get(name);
  }

  synchronized long awaitChanged(int count) throws InterruptedException {
    await(() -> changed.size() >= count);
    return lastFirstChange;
  }

  synchronized long longestWaitForChange() {
    return longestWaitForChange;
  }

  @Override
  public void close() {
    events.close();
  }

  private void read() {
    try {
      events.forEach(line -> note(Json.parse(line), System.nanoTime()));
    } catch (UncheckedIOException e) {
      // Closing the watch ends the read in this way. Whoever still waits is told below.
    }
    synchronized (this) {
      ended = true;
      notifyAll();
    }
  }

  private synchronized void note(JsonNode event, long now) {
    String name = ApiPaths.nameOf(event.path("object"));
    String type = Json.text(event, "type");
    if (type.equals("ADDED")) {
      created.put(name, now);
      lastCreation = now;
    } else if (type.equals("MODIFIED")
        && created.containsKey(name)
        && changed.putIfAbsent(name, now) == null) {
      lastFirstChange = now;
      longestWaitForChange = Math.max(longestWaitForChange, now - created.get(name));
    }
    notifyAll();
  }

  private void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    while (!condition.getAsBoolean()) {
      if (ended || System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("The watch ended or timed out; see " + Trial.LOG);
      }
      TimeUnit.SECONDS.timedWait(this, 1);
    }
  }
}
