package io.coxswain.cli.check;

import io.coxswain.model.SpecProblem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The first problems of one object. Nobody reads more, and a large file could hold a great many.
 */
final class ProblemCollector {
  static final int MOST = 50;

  private final Set<SpecProblem> found = new LinkedHashSet<>();

  void add(String field, String fault, String remedy) {
    if (!isFull()) {
      found.add(new SpecProblem(field, fault, remedy));
    }
  }

  boolean isFull() {
    return found.size() == MOST;
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  List<SpecProblem> list() {
    return List.copyOf(found);
  }
}
