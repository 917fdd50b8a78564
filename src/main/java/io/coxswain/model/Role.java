package io.coxswain.model;

import io.coxswain.model.rules.FailureRule;
import io.coxswain.model.template.PodTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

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
    PodTemplate template,
    FailureRule failureRule) {

  public Role(String name, int replicas, RestartPolicy restartPolicy, PodTemplate template) {
    this(
        name,
        name.toLowerCase(Locale.ROOT),
        replicas,
        restartPolicy,
        template,
        FailureRule.DEFAULT);
  }

  public Role withFailureRule(FailureRule rule) {
    return new Role(name, key, replicas, restartPolicy, template, rule);
  }

  public List<Replica> members() {
    List<Replica> members = new ArrayList<>(replicas);
    for (int index = 0; index < replicas; index++) {
      members.add(new Replica(key, index));
    }
    return members;
  }
}
