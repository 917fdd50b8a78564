package io.coxswain.plan.lifecycle;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Setting;
import io.coxswain.model.Settings;
import io.coxswain.model.Workload;
import io.coxswain.plan.context.PlanContext;
import java.util.ArrayList;
import java.util.List;

/** {@code start-order}: each role is created once the one before it is Ready. */
public final class StartOrderPolicy {
  private StartOrderPolicy() {}

  /** The roles whose pods may be created now. */
  public static List<Role> openRoles(PlanContext context) {
    Workload workload = context.job().workload();
    List<Role> open = new ArrayList<>();
    for (String key : orderOf(context.job())) {
      Role role = workload.role(key).orElse(null);
      if (role == null) {
        continue;
      }
      open.add(role);
      if (!role.members().stream().allMatch(replica -> isReady(context, replica))) {
        return open;
      }
    }
    return workload.roles();
  }

  /** An administrator's default does not override the order that a kind needs. */
  public static List<String> orderOf(Job job) {
    boolean chosen =
        job.spec().settings().origin(Setting.START_ORDER) == Settings.Origin.ANNOTATION;
    return chosen || job.workload().startOrder().isEmpty()
        ? job.setting(Setting.START_ORDER)
        : job.workload().startOrder();
  }

  /** A replica that has ended for good will never be Ready, and must not be waited for. */
  private static boolean isReady(PlanContext context, Replica replica) {
    return context.journal().hasEnded(replica)
        || context.children().podOf(replica).filter(pod -> pod.state().ready()).isPresent();
  }
}
