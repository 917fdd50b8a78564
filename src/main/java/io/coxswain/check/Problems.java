package io.coxswain.check;

import io.coxswain.job.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The first problems of one object. Nobody reads more, and a large file could hold a great many.
 */
final class Problems {
  static final int MOST = 50;

  private final Set<Problem> found = new LinkedHashSet<>();

  void add(String field, String fault, String remedy) {
    if (!isFull()) {
      found.add(new Problem(field, fault, remedy));
    }
  }

  boolean isFull() {
    return found.size() == MOST;
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  List<Problem> list() {
    return List.copyOf(found);
  }
}
