package io.coxswain.model.status;

import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.text.Choices;
import java.util.List;

/**
 * Which roles of a job restart together. The choice is stored when the job starts, because running
 * pods depend on it: a gang's members are created with {@code restartPolicy: Never}.
 */
public record RecoveryPolicy(
    @CrdSchemaHint("The roles whose loss restarts the whole job. The others restart alone.")
        List<String> gang,
    @CrdSchemaHint("What chose them: auto, setting, or adopted for a job that was found running.")
        String source) {

  private static final String AUTO = "auto";
  private static final String SETTING = "setting";
  private static final RecoveryPolicy ADOPTED = new RecoveryPolicy(List.of(), "adopted");

  /**
   * Chooses the policy for a job.
   *
   * @param pods the job's own, which show how it began if its status does not say
   */
  public static RecoveryPolicy of(
      Settings settings, Workload workload, JobStatus status, List<ObservedPod> pods) {
    return switch (settings.get(Setting.RECOVERY)) {
      case REPLICA -> new RecoveryPolicy(List.of(), SETTING);
      case GANG -> new RecoveryPolicy(workload.roles().stream().map(Role::key).toList(), SETTING);
      case AUTO -> automatic(workload, status, pods);
    };
  }

  public boolean isAutomatic() {
    return source.equals(AUTO);
  }

  public boolean includes(Replica replica) {
    return gang.contains(replica.role());
  }

  /** Says what restarts together and why, with no full stop at the end. */
  public String describe(Workload workload) {
    List<Role> roles = workload.roles().stream().filter(role -> role.replicas() > 0).toList();
    List<String> members =
        roles.stream().filter(role -> gang.contains(role.key())).map(Role::name).toList();
    if (workload.roles().isEmpty()) {
      return "Not chosen yet, " + reason(workload);
    }
    if (members.isEmpty()) {
      return "Each replica restarts alone, " + reason(workload);
    }
    if (members.size() == roles.size()) {
      return "All replicas restart together, " + reason(workload);
    }
    return "The loss of a %s pod restarts all replicas, %s. The other roles restart alone"
        .formatted(Choices.anyOf(members), reason(workload));
  }

  private String reason(Workload workload) {
    if (source.equals(SETTING)) {
      return "as " + Setting.RECOVERY.annotation() + " was set";
    }
    return equals(byDependencies(workload))
        ? "since " + workload.dependencies().reason() + " (recovery: auto)"
        : "as when the job started";
  }

  private static RecoveryPolicy automatic(
      Workload workload, JobStatus status, List<ObservedPod> pods) {
    RecoveryPolicy fresh = byDependencies(workload);
    RecoveryPolicy stored = status.recovery().recovery();
    if (stored != null) {
      // A job that is suspended, or in which nothing has run yet, may have been given other roles.
      AttemptStatus attempt = status.recovery().attempt();
      boolean isNew = stored.isAutomatic() && attempt.number() == 0 && attempt.ran().isEmpty();
      boolean startsAfresh = status.state() == JobState.SUSPENDED && !stored.equals(ADOPTED);
      return isNew || startsAfresh ? fresh : stored;
    }
    if (pods.stream().anyMatch(ObservedPod::gangMember)) {
      return fresh;
    }
    boolean began =
        status.startTime() != null || pods.stream().anyMatch(pod -> fresh.includes(pod.replica()));
    return began ? ADOPTED : fresh;
  }

  private static RecoveryPolicy byDependencies(Workload workload) {
    return new RecoveryPolicy(workload.dependencies().gang().stream().sorted().toList(), AUTO);
  }
}
