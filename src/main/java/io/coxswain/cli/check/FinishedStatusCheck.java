package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import java.util.Optional;
import java.util.Set;

/**
 * Warns of a manifest that was saved from a finished job. {@link ManifestChecker} leaves this out,
 * because local mode always creates a new job.
 */
final class FinishedStatusCheck {
  private static final Set<String> FINAL_CONDITIONS =
      Set.of(JobState.SUCCEEDED.condition(), JobState.FAILED.condition(), "Complete");

  private FinishedStatusCheck() {}

  static Optional<Finding> of(Manifest job) {
    return job.body()
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> Json.text(condition, "status").equals("True"))
        .filter(condition -> FINAL_CONDITIONS.contains(Json.text(condition, "type")))
        .findFirst()
        .map(
            condition ->
                Finding.warning(
                    job,
                    "status",
                    "this was saved from a finished job, and applying an edit to that job runs"
                        + " nothing; remove status, and delete the job first or use a new name"));
  }
}
