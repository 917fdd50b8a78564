package io.coxswain.model;

import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.IntRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A group of replicas that share a pod template, such as a job's Workers.
 *
 * @param name the canonical spelling, which the status uses
 * @param key what object names and labels use, which for most kinds is the name in lower case
 * @param prerequisites what must hold before the role's pods are created
 * @param runsOnce once all its replicas have succeeded, no later attempt runs them again
 */
public record Role(
    String name,
    String key,
    int replicas,
    RestartPolicy restartPolicy,
    Importance importance,
    PodTemplate template,
    List<Prerequisite> prerequisites,
    boolean runsOnce,
    ExitCodes exitCodes) {

  /** How the failure of one of the role's pods affects the job. */
  public enum Importance {
    /** The job fails if the pod fails and is not replaced. */
    REQUIRED,
    /** If the restart policy never replaces the pod, the job continues without it. */
    OPTIONAL,
    /** The pod is always replaced, and that costs no retry. */
    AUXILIARY
  }

  /**
   * Another role that a role waits for.
   *
   * @param role its key
   * @param complete whether all its replicas must have succeeded. Otherwise they must be Ready
   */
  public record Prerequisite(String role, boolean complete) {}

  /**
   * The exit codes that override a role's restart policy.
   *
   * @param fatal those that fail the job
   * @param free those that count as a disruption
   */
  public record ExitCodes(IntRanges fatal, IntRanges free) {
    public static final ExitCodes NONE = new ExitCodes(IntRanges.NONE, IntRanges.NONE);
  }

  public Role(String name, int replicas, RestartPolicy restartPolicy, PodTemplate template) {
    this(
        name,
        name.toLowerCase(Locale.ROOT),
        replicas,
        restartPolicy,
        Importance.REQUIRED,
        template,
        List.of(),
        false,
        ExitCodes.NONE);
  }

  public Role withImportance(Importance other) {
    return new Role(
        name, key, replicas, restartPolicy, other, template, prerequisites, runsOnce, exitCodes);
  }

  public List<Replica> members() {
    List<Replica> members = new ArrayList<>(replicas);
    for (int index = 0; index < replicas; index++) {
      members.add(new Replica(key, index));
    }
    return members;
  }
}
