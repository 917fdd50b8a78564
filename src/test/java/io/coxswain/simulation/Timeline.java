package io.coxswain.simulation;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** The virtual clock, what is due on it, and the one source of chance. */
final class Timeline extends Clock {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private record Step(long due, long order, Runnable task) {}

  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::due).thenComparingLong(Step::order));
  private final SplittableRandom random;
  private long now = START.toEpochMilli();
  private long scheduled;

  Timeline(long seed) {
    random = new SplittableRandom(seed);
  }

  void after(long millis, Runnable task) {
    steps.add(new Step(now + millis, scheduled++, task));
  }

  void runFor(Duration length, Runnable afterEachStep) {
    long end = now + length.toMillis();
    while (!steps.isEmpty() && steps.element().due() <= end) {
      Step step = steps.remove();
      now = step.due();
      step.task().run();
      afterEachStep.run();
    }
    now = end;
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  /** Up to a limit, with each order of magnitude as likely, so that close races are common. */
  long delay(int mostMillis) {
    return (long) Math.pow(mostMillis, random.nextDouble());
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The time as Kubernetes stores it, in whole seconds. */
  String stamp(int plusSeconds) {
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
