package io.coxswain.history.timeline;

import java.util.Collection;

/** The hours for which accelerators and pods were held, by phase. */
public record Usage(PhaseTotals acceleratorHours, PhaseTotals podHours) {
  public static final Usage ZERO = new Usage(PhaseTotals.ZERO, PhaseTotals.ZERO);

  private static final double MILLIS_PER_HOUR = 3_600_000;

  /** Adds up the parts of the spans that lie within a period. */
  public static Usage of(Collection<Span> spans, Period period) {
    Usage usage = ZERO;
    for (Span span : spans) {
      double millis = (double) span.period().overlapWith(period).toMillis();
      usage = usage.plusMillis(span.phase(), millis * span.accelerators(), millis);
    }
    return usage;
  }

  public Usage plusMillis(Phase phase, double acceleratorMillis, double podMillis) {
    return new Usage(
        acceleratorHours.plus(phase, acceleratorMillis / MILLIS_PER_HOUR),
        podHours.plus(phase, podMillis / MILLIS_PER_HOUR));
  }

  public Usage plus(Usage other) {
    return new Usage(acceleratorHours.plus(other.acceleratorHours), podHours.plus(other.podHours));
  }
}
