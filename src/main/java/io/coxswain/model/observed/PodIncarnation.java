package io.coxswain.model.observed;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Numbers a replica's successive pods, in an annotation on each. The status holds the current
 * numbers, so one write that raises either retires every earlier pod. That includes a pod whose
 * create has been sent but has not landed yet.
 *
 * @param generation how many pods the replica has had before in this attempt
 */
public record PodIncarnation(int attempt, int generation) implements Comparable<PodIncarnation> {

  /** A pod with no annotation, such as one that another operator made, counts as the first. */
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
