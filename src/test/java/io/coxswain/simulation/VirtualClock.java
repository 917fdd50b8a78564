package io.coxswain.simulation;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * Keeps a history's virtual time, runs its tasks in order, and is its only source of randomness.
 */
final class VirtualClock extends Clock {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  /** A scheduled task. Those of the same time run in the order in which they were scheduled. */
  static final class Step implements Comparable<Step> {
    private final long due;
    private final long order;
    private final Runnable task;
    private boolean cancelled;

    private Step(long due, long order, Runnable task) {
      this.due = due;
      this.order = order;
      this.task = task;
    }

    void cancel() {
      cancelled = true;
    }

    @Override
    public int compareTo(Step other) {
      return due == other.due ? Long.compare(order, other.order) : Long.compare(due, other.due);
    }
  }

  private final PriorityQueue<Step> steps = new PriorityQueue<>();
  private final SplittableRandom random;
  private long now = START.toEpochMilli();
  private long scheduled;

  VirtualClock(long seed) {
    random = new SplittableRandom(seed);
  }

  Step after(long millis, Runnable task) {
    Step step = new Step(now + millis, scheduled++, task);
    steps.add(step);
    return step;
  }

  void runFor(Duration length, Runnable afterEachStep) {
    long end = now + length.toMillis();
    while (!steps.isEmpty() && steps.element().due <= end) {
      Step step = steps.remove();
      now = step.due;
      if (!step.cancelled) {
        step.task.run();
        afterEachStep.run();
      }
    }
    now = end;
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int between(int min, int max) {
    return random.nextInt(min, max + 1);
  }

  /**
   * Returns a random delay. Each order of magnitude is equally likely, so close races are common.
   */
  long delay(int maxMillis) {
    return (long) Math.pow(maxMillis, random.nextDouble());
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Returns a time as Kubernetes stores it, in whole seconds. */
  String timestamp(int plusSeconds) {
    return Instant.ofEpochSecond(now / 1000 + plusSeconds).toString();
  }

  @Override
  public long millis() {
    return now;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
