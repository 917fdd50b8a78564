package io.coxswain.framework;

import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a kind's status is stored, where its clients expect another shape than the one that the
 * planner builds. Reading what was written must give the same status again, or the job would write
 * it for ever.
 */
public interface StatusFormat {
  StatusFormat COMMON = Json.MAPPER::valueToTree;

  ObjectNode write(JobStatus status);

  /** Returns a stored status in the shape of {@link JobStatus}. It may be missing or malformed. */
  default JsonNode read(JsonNode stored) {
    return stored;
  }

  /** Whether the fields that all kinds share are stored under {@code coxswain.job}. */
  default boolean nestsCommonFields() {
    return false;
  }
}
