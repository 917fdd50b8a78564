package io.coxswain.kube.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A queue in which groups take turns, and the members of each group take turns among themselves. So
 * a group with thousands of members gets no more turns than a group with one.
 */
final class GroupedRoundRobin<T> {
  private final Function<T, ?> groupOf;
  private final Deque<T> ahead = new ArrayDeque<>();
  private final Map<Object, Deque<T>> groups = new LinkedHashMap<>();
  private int size;

  GroupedRoundRobin(Function<T, ?> groupOf) {
    this.groupOf = groupOf;
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Adds a member behind the others of its group. */
  void add(T member) {
    groups.computeIfAbsent(groupOf.apply(member), unused -> new ArrayDeque<>()).add(member);
    size++;
  }

  /** Adds a member ahead of every group. */
  void addAhead(T member) {
    ahead.add(member);
    size++;
  }

  /** Returns the member whose turn it is. */
  T element() {
    return (ahead.isEmpty() ? groups.values().iterator().next() : ahead).element();
  }

  /** Removes the member whose turn it is, and gives the next group its turn. */
  T remove() {
    if (!ahead.isEmpty()) {
      return discard();
    }
    T member = discard();
    Object group = groupOf.apply(member);
    Deque<T> others = groups.remove(group);
    if (others != null) {
      groups.put(group, others);
    }
    return member;
  }

  /** Removes the member whose turn it is, and leaves that turn to its group. */
  T discard() {
    size--;
    if (!ahead.isEmpty()) {
      return ahead.remove();
    }
    Map.Entry<Object, Deque<T>> first = groups.entrySet().iterator().next();
    T member = first.getValue().remove();
    if (first.getValue().isEmpty()) {
      groups.remove(first.getKey());
    }
    return member;
  }
}
