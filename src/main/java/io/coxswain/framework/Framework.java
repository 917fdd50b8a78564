package io.coxswain.framework;

import io.coxswain.model.ResourceKind;
import io.coxswain.model.Workload;
import java.util.List;
import java.util.Optional;

/**
 * Describes one kind of job: its resource type, its fields, and how a manifest becomes a {@link
 * Workload}. The planner supplies recovery, explanations, clean-up and every setting.
 *
 * <p>To add a kind, implement this interface and list it in {@link FrameworkRegistry}. Its CRD is
 * generated from {@link #specModel} and {@link #statusModel}.
 */
public interface Framework {

  ResourceKind kind();

  /** The kind's {@code framework} label in metrics. */
  default String label() {
    return kind().singular().replaceFirst("job$", "");
  }

  /** The record that holds the kind's own fields of {@code spec}, beside {@link CommonSpec}. */
  Class<? extends Record> specModel();

  /** The record that holds the kind's own fields of {@code status}, if it has any. */
  default Optional<Class<? extends Record>> statusModel() {
    return Optional.empty();
  }

  /** The abbreviations that kubectl accepts for the kind. */
  default List<String> shortNames() {
    return List.of();
  }

  /** The JSON Pointer of the field that suspends a job. */
  default String suspendField() {
    return "/spec/runPolicy/suspend";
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
