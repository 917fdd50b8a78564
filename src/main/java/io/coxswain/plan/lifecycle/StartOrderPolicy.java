package io.coxswain.plan.lifecycle;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Setting;
import io.coxswain.model.Settings;
import io.coxswain.plan.context.PlanContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Implements {@code start-order}: each role's pods are created once the role before it is Ready.
 */
public final class StartOrderPolicy {
  private StartOrderPolicy() {}

  /** The roles whose pods may be created now. If that is not all, the last one is awaited. */
  public static List<Role> startableRoles(PlanContext context) {
    List<Role> startable = new ArrayList<>();
    for (String key : orderOf(context.job())) {
      Role role = context.workload().role(key).orElse(null);
      if (role == null) {
        continue;
      }
      startable.add(role);
      if (!role.members().stream().allMatch(replica -> isReady(context, replica))) {
        return startable;
      }
    }
    return context.workload().roles();
  }

  /** A role's place in the order, from 0. The roles that the order does not name share the last. */
  public static int positionOf(Job job, Role role) {
    List<String> order = orderOf(job);
    return order.contains(role.key()) ? order.indexOf(role.key()) : order.size();
  }

  /**
   * A job's annotation overrides the order that its kind needs. An administrator's default does
   * not.
   */
  public static List<String> orderOf(Job job) {
    boolean annotated =
        job.spec().settings().origin(Setting.START_ORDER) == Settings.Origin.ANNOTATION;
    return annotated || job.workload().startOrder().isEmpty()
        ? job.setting(Setting.START_ORDER)
        : job.workload().startOrder();
  }

  /** A replica that has ended for good will never be Ready, so it is not waited for. */
  private static boolean isReady(PlanContext context, Replica replica) {
    return context.attempt().hasEnded(replica)
        || context.podOf(replica).filter(pod -> pod.state().ready()).isPresent();
  }
}
