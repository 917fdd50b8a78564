package io.coxswain.framework;

import io.coxswain.model.ResourceKind;
import io.coxswain.model.Workload;
import java.util.List;
import java.util.Optional;

/** A kind of job. Recovery, explanations, clean-up and every setting come from the planner. */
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

  /** What kubectl also knows the kind as. */
  default List<String> shortNames() {
    return List.of();
  }

  /** Reads a job, and reports to the submission whatever is wrong with it. */
  Workload describe(JobReadContext job);

  /** The field of {@code spec} whose Worker the {@code scale} subresource resizes. */
  default Optional<String> scaledField() {
    return Optional.empty();
  }
}
