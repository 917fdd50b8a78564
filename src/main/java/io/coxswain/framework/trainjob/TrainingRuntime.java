package io.coxswain.framework.trainjob;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.trainjob.RuntimeSpec.JobSet;
import io.coxswain.framework.trainjob.RuntimeSpec.MlPolicy;
import io.coxswain.framework.trainjob.RuntimeSpec.Network;
import io.coxswain.model.observed.ObjectReference;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The runtime of one job, with the job's patches applied. It lives while the job is being read. */
record TrainingRuntime(JobReadContext job, ObjectReference reference, RuntimeSpec spec) {
  static final String JOB_SET = "spec.template.spec";

  private static final MlPolicy NO_POLICY = Json.read(Json.object(), MlPolicy.class);
  private static final JobSet NO_JOB_SET = Json.read(Json.object(), JobSet.class);

  MlPolicy policy() {
    return requireNonNullElse(spec.mlPolicy(), NO_POLICY);
  }

  JobSet jobSet() {
    return Optional.ofNullable(spec.template())
        .map(RuntimeSpec.JobSetTemplate::spec)
        .orElse(NO_JOB_SET);
  }

  Network network() {
    return requireNonNullElse(jobSet().network(), new Network("", null, null));
  }

  Map<String, String> annotations() {
    return Optional.ofNullable(spec.template())
        .map(RuntimeSpec.JobSetTemplate::metadata)
        .map(RuntimeSpec.Metadata::annotations)
        .orElse(Map.of());
  }

  /** How a message names one of the runtime's fields, apart from those of the job. */
  String field(String path) {
    return reference + ": " + path;
  }

  void refuse(String path, String message, String remedy) {
    job.refuse(field(path), message, remedy);
  }

  /** Refuses a field that Coxswain cannot honour, if it is set. */
  void refuseIfSet(String path, @Nullable Object value, String remedy) {
    if (isSet(value)) {
      refuse(path, "Coxswain does not support this field", remedy);
    }
  }

  /** Returns the choice that a field names, or the first if it is not set. */
  String choose(String path, String text, String... choices) {
    return job.choose(field(path), text, List.of(choices), choices[0]);
  }

  static boolean isSet(@Nullable Object value) {
    return value != null
        && !value.equals("")
        && !(value instanceof JsonNode json && (json.isNull() || json.isMissingNode()));
  }
}
