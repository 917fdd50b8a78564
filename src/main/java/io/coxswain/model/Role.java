package io.coxswain.model;

import io.coxswain.model.template.PodTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A set of like replicas.
 *
 * @param name the canonical spelling, for the status
 * @param key the name in lower case, for names and labels
 */
public record Role(
    String name,
    String key,
    int replicas,
    RestartPolicy restartPolicy,
    Importance importance,
    PodTemplate template) {

  /** What the job stands to lose when one of the role's pods fails. */
  public enum Importance {
    REQUIRED,
    /** The job goes on without a pod that its restart policy never replaces. */
    OPTIONAL,
    /** Always replaced, at no cost. */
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
