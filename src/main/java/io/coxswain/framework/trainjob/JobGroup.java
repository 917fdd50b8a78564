package io.coxswain.framework.trainjob;

import io.coxswain.model.template.PodTemplate;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One entry of a runtime's {@code replicatedJobs}, with the job's fields merged in. JobSet would
 * make one or more Jobs of it. Here each of those is a role, whose key is the group's name and the
 * Job's index, so that a pod has the name that JobSet gives it as its host name.
 *
 * @param path the entry's field in the runtime
 * @param step the label that says which of the job's fields it receives, or empty
 * @param jobs how many Jobs JobSet would make
 * @param pods how many pods each has
 */
record JobGroup(
    String name,
    String path,
    String step,
    String groupName,
    int jobs,
    int pods,
    PodTemplate template,
    List<Dependency> dependsOn) {

  static final String TRAINER = "trainer";
  static final String DATASET = "dataset-initializer";
  static final String MODEL = "model-initializer";
  static final String LAUNCHER = "launcher";

  /** The name of the container that trains, and the usual name of its group. */
  static final String NODE = "node";

  /** An earlier group that must be Ready, or complete. */
  record Dependency(String group, boolean complete) {}

  boolean isInitializer() {
    return step.equals(DATASET) || step.equals(MODEL);
  }

  String roleKey(int jobIndex) {
    return name + "-" + jobIndex;
  }

  List<String> roleKeys() {
    return IntStream.range(0, jobs).mapToObj(this::roleKey).toList();
  }

  /** A group of one Job, which most are, is shown by its own name. */
  String roleName(int jobIndex) {
    return jobs == 1 ? name : roleKey(jobIndex);
  }
}
