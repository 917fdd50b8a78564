package io.coxswain.http.auth;

import io.coxswain.view.JobScope;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Remembers where one client of the event stream may list jobs, so that a change is noticed. It
 * belongs to the thread that owns the stream.
 */
public final class ListPermissions {
  /**
   * Each denied scope costs a review, and a user of one namespace is denied all the others. So they
   * are checked in turns.
   */
  static final int MAX_DENIED_PER_CHECK = 100;

  private final Set<JobScope> allowed = new LinkedHashSet<>();

  /** In order of their last check. */
  private final Set<JobScope> denied = new LinkedHashSet<>();

  /** Returns every allowed scope, and the denied ones that were checked longest ago. */
  public List<JobScope> dueForCheck() {
    return Stream.concat(allowed.stream(), denied.stream().limit(MAX_DENIED_PER_CHECK)).toList();
  }

  /** Records the results of a check, and returns whether any differs from an earlier one. */
  public boolean update(Collection<JobScope> checked, Predicate<JobScope> isAllowed) {
    boolean changed = false;
    for (JobScope scope : checked) {
      boolean wasAllowed = allowed.remove(scope);
      boolean wasDenied = denied.remove(scope);
      if (isAllowed.test(scope)) {
        allowed.add(scope);
        changed |= wasDenied;
      } else {
        denied.add(scope);
        changed |= wasAllowed;
      }
    }
    return changed;
  }
}
