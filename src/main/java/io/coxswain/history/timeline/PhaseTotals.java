package io.coxswain.history.timeline;

/** An amount for each {@link Phase}, such as seconds or accelerator hours. */
public record PhaseTotals(double starting, double training, double stalled, double recovering) {
  public static final PhaseTotals ZERO = new PhaseTotals(0, 0, 0, 0);

  public double of(Phase phase) {
    return switch (phase) {
      case STARTING -> starting;
      case TRAINING -> training;
      case STALLED -> stalled;
      case RECOVERING -> recovering;
    };
  }

  public double total() {
    return starting + training + stalled + recovering;
  }

  public PhaseTotals plus(Phase phase, double amount) {
    return switch (phase) {
      case STARTING -> new PhaseTotals(starting + amount, training, stalled, recovering);
      case TRAINING -> new PhaseTotals(starting, training + amount, stalled, recovering);
      case STALLED -> new PhaseTotals(starting, training, stalled + amount, recovering);
      case RECOVERING -> new PhaseTotals(starting, training, stalled, recovering + amount);
    };
  }

  public PhaseTotals plus(PhaseTotals other) {
    return new PhaseTotals(
        starting + other.starting,
        training + other.training,
        stalled + other.stalled,
        recovering + other.recovering);
  }
}
