package io.coxswain.model;

import io.coxswain.model.template.PodTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A group of replicas that share a pod template, such as a job's Workers.
 *
 * @param name the canonical spelling, which the status uses
 * @param key the name in lower case, which object names and labels use
 */
public record Role(
    String name,
    String key,
    int replicas,
    RestartPolicy restartPolicy,
    Importance importance,
    PodTemplate template) {

  /** How the failure of one of the role's pods affects the job. */
  public enum Importance {
    /** The job fails if the pod fails and is not replaced. */
    REQUIRED,

    /** If the restart policy never replaces the pod, the job continues without it. */
    OPTIONAL,

    /** The pod is always replaced, and that costs no retry. */
    AUXILIARY
  }

  public Role(String name, int replicas, RestartPolicy restartPolicy, PodTemplate template) {
    this(
        name,
        name.toLowerCase(Locale.ROOT),
        replicas,
        restartPolicy,
        Importance.REQUIRED,
        template);
  }

  public Role withImportance(Importance other) {
    return new Role(name, key, replicas, restartPolicy, other, template);
  }

  public List<Replica> members() {
    List<Replica> members = new ArrayList<>(replicas);
    for (int index = 0; index < replicas; index++) {
      members.add(new Replica(key, index));
    }
    return members;
  }
}
