package io.coxswain.cli.check;

import io.coxswain.model.SpecProblem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Collects the first 50 distinct problems of one object, on one thread. A large file could have far
 * more than anyone would read.
 */
final class ProblemCollector {
  static final int MAX_PROBLEMS = 50;

  private final Set<SpecProblem> found = new LinkedHashSet<>();

  void add(String field, String message, String remedy) {
    if (!isFull()) {
      found.add(new SpecProblem(field, message, remedy));
    }
  }

  boolean isFull() {
    return found.size() == MAX_PROBLEMS;
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  List<SpecProblem> list() {
    return List.copyOf(found);
  }
}
