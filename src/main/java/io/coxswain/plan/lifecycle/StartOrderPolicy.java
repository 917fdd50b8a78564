package io.coxswain.plan.lifecycle;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.plan.context.PlanContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Implements {@code start-order}: each role's pods are created once the role before it is Ready.
 */
public final class StartOrderPolicy {
  /** A wide job is created over several passes, so that it can report and react in between. */
  public static final int MAX_PODS_PER_PASS = 256;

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

  /** The replicas whose pods begin an attempt, if nothing stands in their way. */
  public static List<Replica> firstBatch(Job job) {
    return firstRoles(job).stream()
        .flatMap(role -> role.members().stream())
        .limit(MAX_PODS_PER_PASS)
        .toList();
  }

  private static List<Role> firstRoles(Job job) {
    return orderOf(job).stream()
        .flatMap(key -> job.workload().role(key).stream())
        .filter(role -> role.replicas() > 0)
        .findFirst()
        .map(List::of)
        .orElse(job.workload().roles());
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
