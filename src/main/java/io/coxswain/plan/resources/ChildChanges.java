package io.coxswain.plan.resources;

import io.coxswain.model.observed.ChildResource;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.reason.PendingReason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes to a job's children, in order, and what holds back the writes that are not among them. */
public record ChildChanges(List<ChildAction> actions, List<FollowUp> followUps) {
  public static final ChildChanges NONE = new ChildChanges(List.of(), List.of());

  static ChildChanges of(ChildAction action) {
    return new ChildChanges(List.of(action), List.of());
  }

  static ChildChanges of(FollowUp followUp) {
    return new ChildChanges(List.of(), List.of(followUp));
  }

  static ChildChanges pending(PendingReason reason) {
    return of(new FollowUp.Pending(reason));
  }

  /** A graceful delete, unless the child is being deleted already. */
  static ChildChanges delete(ChildResource child) {
    return child.isDeleting() ? NONE : of(ChildAction.Delete.of(child));
  }

  /** Several policies may want to adopt the same orphan, which is then adopted once. */
  public static ChildChanges concat(List<ChildChanges> parts) {
    List<ChildAction> actions = new ArrayList<>();
    List<FollowUp> followUps = new ArrayList<>();
    Set<String> adopted = new HashSet<>();
    for (ChildChanges part : parts) {
      for (ChildAction action : part.actions) {
        if (!(action instanceof ChildAction.Adopt adoption) || adopted.add(adoption.uid())) {
          actions.add(action);
        }
      }
      followUps.addAll(part.followUps);
    }
    return new ChildChanges(List.copyOf(actions), List.copyOf(followUps));
  }

  ChildChanges and(ChildChanges more) {
    return concat(List.of(this, more));
  }

  boolean isEmpty() {
    return actions.isEmpty() && followUps.isEmpty();
  }
}
