package io.coxswain.framework;

import io.coxswain.model.ChildKind;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Describes one kind of job: its resource type, its fields, and how a manifest becomes a {@link
 * Workload}. The planner supplies recovery, explanations, clean-up and every setting.
 *
 * <p>To add a kind, implement this interface and list it in {@link FrameworkRegistry}. Its CRD is
 * generated from {@link #specModel} and {@link #statusModel}.
 */
public interface Framework {
  /**
   * A kind of object that jobs refer to.
   *
   * @param specModel the record that holds its {@code spec}
   * @param plainJob returns the {@code spec} of the plainest job that refers to the object of a
   *     name. An object is checked by reading such a job
   */
  record ReferencedKind(
      ResourceKind kind,
      boolean namespaced,
      Class<? extends Record> specModel,
      Function<String, JsonNode> plainJob) {}

  ResourceKind kind();

  /** The kind's {@code framework} label in metrics. */
  default String label() {
    return kind().singular().replaceFirst("job$", "");
  }

  /** The record that holds the kind's own fields of {@code spec}, beside {@link CommonSpec}. */
  Class<? extends Record> specModel();

  /** The record that holds the fields of {@code spec} that {@link #commonSpec} reads. */
  default Class<? extends Record> commonSpecModel() {
    return CommonSpec.class;
  }

  /** Reads the fields that every kind has, wherever this kind keeps them. */
  default CommonSpec commonSpec(JobReadContext job) {
    return job.spec(CommonSpec.class);
  }

  /** Where a manifest of this kind has the fields of {@code runPolicy}, such as {@code suspend}. */
  default String runPolicyPath() {
    return "spec.runPolicy";
  }

  /** The value of {@code managedBy} that means this operator. */
  default String controllerName() {
    return CommonSpec.THIS_OPERATOR;
  }

  default StatusFormat statusFormat() {
    return StatusFormat.COMMON;
  }

  /**
   * The folder under {@code k8s/crds} of a kind that is installed only on request, because another
   * operator may be serving it. It is empty for any other kind.
   */
  default String crdFolder() {
    return "";
  }

  default boolean isOptional() {
    return !crdFolder().isEmpty();
  }

  /** The kinds of object that a job may refer to. Their CRDs come with the job's. */
  default List<ReferencedKind> referencedKinds() {
    return List.of();
  }

  /**
   * The kinds of child that a job may need besides pods, Services, an autoscaler and a PodGroup.
   */
  default List<ChildKind> otherChildKinds() {
    return List.of();
  }

  /** Whether a job can ask for a PodGroup although the operator has no gang scheduler. */
  default boolean choosesGangScheduler() {
    return false;
  }

  /** What the owner of a manifest must change if it has another version, or empty if unknown. */
  default Optional<String> conversionFrom(String apiVersion) {
    return Optional.empty();
  }

  /** The record that holds the kind's own fields of {@code status}, if it has any. */
  default Optional<Class<? extends Record>> statusModel() {
    return Optional.empty();
  }

  /** The abbreviations that kubectl accepts for the kind. */
  default List<String> shortNames() {
    return List.of();
  }

  /**
   * Reads a job, and reports to the context whatever is wrong with it. It must return a workload
   * even for an invalid job, and may use nothing but what the context gives it.
   */
  Workload describe(JobReadContext job);

  /**
   * The field of {@code spec} whose Worker role the {@code scale} subresource resizes. Empty if the
   * kind has no such subresource.
   */
  default Optional<String> scaledField() {
    return Optional.empty();
  }
}
