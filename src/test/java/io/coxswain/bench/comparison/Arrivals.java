package io.coxswain.bench.comparison;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.TestCluster;
import io.coxswain.text.Json;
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
  private final TestCluster cluster;
  private final String collection;
  private volatile Stream<String> events;
  private String version;
  private long lastCreation;
  private long lastFirstChange;
  private long longestWaitForChange;
  private volatile boolean ended;

  Arrivals(TestCluster cluster, String collection) {
    this.cluster = cluster;
    this.collection = collection;
    version = cluster.get(collection + "?limit=1").at("/metadata/resourceVersion").asString();
    events = cluster.watchMetadata(collection, version);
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
    ended = true;
    events.close();
  }

  /** The API server ends a watch that falls behind in a burst, so it is resumed. */
  private void read() {
    try {
      while (!ended) {
        events.forEach(line -> note(Json.parse(line), System.nanoTime()));
        if (!ended) {
          events = cluster.watchMetadata(collection, version);
        }
      }
    } catch (UncheckedIOException e) {
      // Closing the watch ends the read in this way. Whoever still waits is told below.
    } finally {
      ended = true;
    }
  }

  private synchronized void note(JsonNode event, long now) {
    String name = ApiPaths.nameOf(event.path("object"));
    String type = Json.text(event, "type");
    version = Json.text(event.at("/object/metadata"), "resourceVersion");
    if (type.equals("ERROR")) {
      ended = true;
    } else if (type.equals("ADDED")) {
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
