package io.coxswain.e2e;

import io.coxswain.e2e.EndToEnd.Needs;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Decides which end-to-end cases may run at the same time. Each case calls it from its own thread.
 *
 * <p>JUnit's resource locks could keep cases apart, but they neither limit how many run nor fix
 * their order. Here the exclusive cases go first. They mostly wait, so the local-mode cases run
 * beside them. The rest then run a few at a time.
 */
final class CaseQueue {
  /** A training case keeps about one core busy on average, so more would only slow each other. */
  private static final int MAX_RUNNING = 3;

  record Case(Needs needs, String id) {}

  private final SortedSet<Case> waiting =
      new TreeSet<>(Comparator.comparing(Case::needs).thenComparing(Case::id));
  private final Set<Case> running = new HashSet<>();

  synchronized void add(Case testCase) {
    waiting.add(testCase);
  }

  /** Blocks until a case that was added may start. */
  synchronized void awaitTurn(Case testCase) throws InterruptedException {
    while (!tryStart(testCase)) {
      wait();
    }
    notifyAll();
  }

  /** Starts the case if it is the first in line that is free to start. */
  synchronized boolean tryStart(Case testCase) {
    boolean isNext =
        running.size() < MAX_RUNNING
            && waiting.stream().filter(this::isFree).limit(1).anyMatch(testCase::equals);
    if (isNext) {
      waiting.remove(testCase);
      running.add(testCase);
    }
    return isNext;
  }

  /** Removes a case, whether or not it got to start. */
  synchronized void remove(Case testCase) {
    waiting.remove(testCase);
    running.remove(testCase);
    notifyAll();
  }

  /** A case may not pass one that it conflicts with, or an exclusive case might never start. */
  private boolean isFree(Case testCase) {
    return Stream.concat(running.stream(), waiting.headSet(testCase).stream())
        .noneMatch(other -> conflict(other, testCase));
  }

  private static boolean conflict(Case one, Case other) {
    if (one.needs().usesNodes() && other.needs().usesNodes()) {
      return one.needs().isExclusive() || other.needs().isExclusive();
    }
    // Each local-mode case starts a control plane, and a small host has room for only one more.
    return one.needs() == other.needs();
  }
}
