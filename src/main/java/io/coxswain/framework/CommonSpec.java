package io.coxswain.framework;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.CrdSchemaHint;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The fields of {@code spec} that every kind has. Older manifests put four fields of {@code
 * runPolicy} directly under {@code spec}.
 */
public record CommonSpec(
    @CrdSchemaHint(
            value = "Limits on the job's life, and what follows it.",
            byDefault = "{}",
            rule =
                "has(self.managedBy) ? has(oldSelf.managedBy) && self.managedBy =="
                    + " oldSelf.managedBy : !has(oldSelf.managedBy)",
            otherwise = "managedBy cannot be changed, added or removed; create a new job instead")
        @Nullable Policy runPolicy,
    @CrdSchemaHint("As in runPolicy, which wins.") String cleanPodPolicy,
    @CrdSchemaHint("As in runPolicy, which wins.") @Nullable Integer ttlSecondsAfterFinished,
    @CrdSchemaHint("As in runPolicy, which wins.") @Nullable Long activeDeadlineSeconds,
    @CrdSchemaHint("As in runPolicy, which wins.") @Nullable Integer backoffLimit) {

  /** The {@code managedBy} value that means this operator. It is Kubeflow's, for compatibility. */
  static final String THIS_OPERATOR = "kubeflow.org/training-operator";

  public static final String MULTIKUEUE = "kueue.x-k8s.io/multikueue";

  /** {@code spec.runPolicy}, as written. */
  public record Policy(
      @CrdSchemaHint("Which pods go when the job ends: None, Running or All.")
          String cleanPodPolicy,
      @CrdSchemaHint("Deletes the job this long after it ends.")
          @Nullable Integer ttlSecondsAfterFinished,
      @CrdSchemaHint("Fails the job this long after it starts or resumes.")
          @Nullable Long activeDeadlineSeconds,
      @CrdSchemaHint("How many failed pods are replaced before the job fails.")
          @Nullable Integer backoffLimit,
      @CrdSchemaHint(value = "Deletes all pods, until it is false again.", byDefault = "false")
          boolean suspend,
      @CrdSchemaHint(
              value = "The controller that runs the job.",
              rule = "self == '" + THIS_OPERATOR + "' || self == '" + MULTIKUEUE + "'",
              otherwise = "use " + THIS_OPERATOR + " or " + MULTIKUEUE + ", or leave managedBy out")
          String managedBy,
      @CrdSchemaHint("For the gang scheduler, if the operator has one.")
          @Nullable SchedulingPolicy schedulingPolicy) {

    static final Policy UNSET = new Policy("", null, null, null, false, "", null);
  }

  /** {@code spec.runPolicy.schedulingPolicy}, as written. */
  public record SchedulingPolicy(
      @CrdSchemaHint("How many pods must fit before any is placed. All, by default.")
          @Nullable Integer minAvailable,
      @CrdSchemaHint(
              value = "Volcano's queue.",
              rule = "self == oldSelf",
              otherwise = "queue cannot be changed; create a new job instead")
          String queue,
      @CrdSchemaHint(
              value = "What must be free. By default, what minAvailable pods request.",
              of = Quantity.class)
          Map<String, JsonNode> minResources,
      @CrdSchemaHint("The group's PriorityClass, for Volcano.") String priorityClass,
      @CrdSchemaHint("How long scheduler-plugins holds places for a partial group.")
          @Nullable Integer scheduleTimeoutSeconds) {

    static final SchedulingPolicy UNSET = new SchedulingPolicy(null, "", Map.of(), "", null);
  }

  public Policy policy() {
    return requireNonNullElse(runPolicy, Policy.UNSET);
  }
}
