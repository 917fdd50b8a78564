package io.coxswain.model;

import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.IntRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A group of replicas that share a pod template, such as a job's Workers.
 *
 * @param name the canonical spelling, which the status uses
 * @param key what object names and labels use, which for most kinds is the name in lower case
 */
public record Role(
    String name,
    String key,
    int replicas,
    RestartPolicy restartPolicy,
    Importance importance,
    PodTemplate template,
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
        ExitCodes.NONE);
  }

  public Role withImportance(Importance other) {
    return new Role(name, key, replicas, restartPolicy, other, template, exitCodes);
  }

  /**
   * Whether a pod that fails in this way is replaced at no cost. The code is null if there is none.
   */
  public boolean failsForFree(@Nullable Integer exitCode) {
    return importance == Importance.AUXILIARY
        || (exitCode != null && exitCodes.free().contains(exitCode));
  }

  public List<Replica> members() {
    List<Replica> members = new ArrayList<>(replicas);
    for (int index = 0; index < replicas; index++) {
      members.add(new Replica(key, index));
    }
    return members;
  }
}
