package io.coxswain.plan;

import io.coxswain.job.Job;
import io.coxswain.job.Replica;
import io.coxswain.job.Role;
import io.coxswain.job.Setting;
import io.coxswain.job.Settings;
import io.coxswain.job.Workload;
import java.util.ArrayList;
import java.util.List;

/** {@code start-order}: each role is created once the one before it is Ready. */
final class StartOrder {
  private StartOrder() {}

  /** The roles whose pods may be created now. */
  static List<Role> openRoles(Pass pass) {
    Workload workload = pass.job().workload();
    List<Role> open = new ArrayList<>();
    for (String key : orderOf(pass.job())) {
      Role role = workload.role(key).orElse(null);
      if (role == null) {
        continue;
      }
      open.add(role);
      if (!role.members().stream().allMatch(replica -> isReady(pass, replica))) {
        return open;
      }
    }
    return workload.roles();
  }

  /** An administrator's default does not override the order that a kind needs. */
  static List<String> orderOf(Job job) {
    boolean chosen =
        job.spec().settings().origin(Setting.START_ORDER) == Settings.Origin.ANNOTATION;
    return chosen || job.workload().startOrder().isEmpty()
        ? job.setting(Setting.START_ORDER)
        : job.workload().startOrder();
  }

  /** A replica that has ended for good will never be Ready, and must not be waited for. */
  private static boolean isReady(Pass pass, Replica replica) {
    return pass.journal().hasEnded(replica)
        || pass.children().podOf(replica).filter(pod -> pod.state().ready()).isPresent();
  }
}
