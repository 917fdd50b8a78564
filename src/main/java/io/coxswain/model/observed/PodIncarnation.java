package io.coxswain.model.observed;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which of a replica's successive pods a pod is. Raising either number in the status retires every
 * earlier pod in one write: for good, and even one whose creation is still on its way.
 */
public record PodIncarnation(int attempt, int generation) implements Comparable<PodIncarnation> {

  /** Also that of a pod with no annotation, such as one that another operator made. */
  public static final PodIncarnation FIRST = new PodIncarnation(0, 0);

  private static final Pattern FORM = Pattern.compile("(\\d{1,9})\\.(\\d{1,9})");

  public static PodIncarnation parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? new PodIncarnation(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)))
        : FIRST;
  }

  @Override
  public int compareTo(PodIncarnation other) {
    return attempt != other.attempt
        ? Integer.compare(attempt, other.attempt)
        : Integer.compare(generation, other.generation);
  }

  @Override
  public String toString() {
    return attempt + "." + generation;
  }
}
