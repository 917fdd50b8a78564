package io.coxswain.bench.comparison;

import java.util.List;
import java.util.Locale;

/** The median and the range of some measurements. */
record Spread(double median, double least, double most) {
  static Spread of(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    int count = sorted.size();
    double median = (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2;
    return new Spread(median, sorted.get(0), sorted.get(count - 1));
  }

  @Override
  public String toString() {
    String number = median >= 100 ? "%.0f" : median >= 10 ? "%.1f" : "%.2f";
    return String.format(Locale.ROOT, "# (# to #)".replace("#", number), median, least, most);
  }
}
