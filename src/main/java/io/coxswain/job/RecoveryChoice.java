package io.coxswain.job;

import java.util.List;

/**
 * Which roles of a job restart together. It is stored when the job starts, because running pods
 * were made for it: a gang's members are never restarted by their kubelets.
 */
public record RecoveryChoice(
    @Schema("The roles whose loss restarts the whole job. The others restart alone.")
        List<String> gang,
    @Schema("What chose them: auto, setting, or adopted for a job that was found running.")
        String source) {

  private static final String AUTO = "auto";
  private static final String SETTING = "setting";
  private static final RecoveryChoice ADOPTED = new RecoveryChoice(List.of(), "adopted");

  /**
   * The choice for a job.
   *
   * @param pods the job's own, which show how it began if its status does not say
   */
  public static RecoveryChoice of(
      Settings settings, Workload workload, Status status, List<Pod> pods) {
    return switch (settings.get(Setting.RECOVERY)) {
      case REPLICA -> new RecoveryChoice(List.of(), SETTING);
      case GANG -> new RecoveryChoice(workload.roles().stream().map(Role::key).toList(), SETTING);
      case AUTO -> automatic(workload, status, pods);
    };
  }

  public boolean isAutomatic() {
    return source.equals(AUTO);
  }

  public boolean includes(Replica replica) {
    return gang.contains(replica.role());
  }

  /** What is restarted and why, with no full stop at the end. */
  public String describe(Workload workload) {
    List<Role> roles = workload.roles().stream().filter(role -> role.replicas() > 0).toList();
    List<String> members =
        roles.stream().filter(role -> gang.contains(role.key())).map(Role::name).toList();
    if (members.isEmpty()) {
      return "Each replica restarts alone, " + reason(workload);
    }
    if (members.size() == roles.size()) {
      return "All replicas restart together, " + reason(workload);
    }
    return "The loss of a %s restarts all replicas, %s. The other roles restart alone"
        .formatted(Words.anyOf(members), reason(workload));
  }

  private String reason(Workload workload) {
    if (source.equals(SETTING)) {
      return "as " + Setting.RECOVERY.annotation() + " was set";
    }
    return equals(byRules(workload))
        ? "since " + workload.rules().reason() + " (recovery: auto)"
        : "as when the job started";
  }

  private static RecoveryChoice automatic(Workload workload, Status status, List<Pod> pods) {
    RecoveryChoice fresh = byRules(workload);
    RecoveryChoice stored = status.ledger().recovery();
    if (stored != null) {
      // A job that is suspended, or in which nothing has run yet, may have been given other roles.
      Attempt attempt = status.ledger().attempt();
      boolean isNew = stored.isAutomatic() && attempt.number() == 0 && attempt.ran().isEmpty();
      boolean startsAfresh = status.state() == State.SUSPENDED && !stored.equals(ADOPTED);
      return isNew || startsAfresh ? fresh : stored;
    }
    if (pods.stream().anyMatch(Pod::gangMember)) {
      return fresh;
    }
    boolean began =
        status.startTime() != null || pods.stream().anyMatch(pod -> fresh.includes(pod.replica()));
    return began ? ADOPTED : fresh;
  }

  private static RecoveryChoice byRules(Workload workload) {
    return new RecoveryChoice(workload.rules().gang().stream().sorted().toList(), AUTO);
  }
}
