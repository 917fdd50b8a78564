package io.coxswain.kube.queue;

import static java.util.Objects.requireNonNull;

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
    size--;
    if (!ahead.isEmpty()) {
      return ahead.remove();
    }
    Object group = groups.keySet().iterator().next();
    Deque<T> members = requireNonNull(groups.remove(group));
    T member = members.remove();
    if (!members.isEmpty()) {
      groups.put(group, members);
    }
    return member;
  }
}
