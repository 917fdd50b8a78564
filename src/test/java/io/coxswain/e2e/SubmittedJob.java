package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** Reads the status of a job that a case has submitted, and waits for it to change. */
record SubmittedJob(Namespace namespace, String apiVersion, String resource) {

  JsonNode status() {
    return namespace.get(apiVersion, resource).path("status");
  }

  /** The message of the newest condition, which explains the job's current state. */
  String message() {
    JsonNode conditions = status().path("conditions");
    return conditions.path(conditions.size() - 1).path("message").asString("");
  }

  /** Waits for a condition, and fails at once if the job ends first. */
  void awaitWhileLive(String what, Callable<Boolean> condition) {
    LongAwait.await(what)
        .until(
            () -> {
              JsonNode status = status();
              assertThat(hasEnded(status)).as("ended before %s: %s", what, status).isFalse();
              return condition.call();
            });
  }

  void annotate(String setting, String value) {
    namespace.kubectl("annotate", "--overwrite", resource, "coxswain.io/" + setting + "=" + value);
  }

  void awaitSuccess() {
    JsonNode status = LongAwait.await("the job to end").until(this::status, SubmittedJob::hasEnded);
    assertThat(hasSucceeded(status)).as("succeeded: %s", status).isTrue();
  }

  /** Waits for the job to fail, and returns {@code status.coxswain}. */
  JsonNode awaitFailure() {
    JsonNode status = LongAwait.await("the job to end").until(this::status, SubmittedJob::hasEnded);
    assertThat(hasCondition(status, "Failed")).as("failed: %s", status).isTrue();
    return status.path("coxswain");
  }

  /**
   * Checks that the job restarted exactly once and was charged this many retries, and returns the
   * history entry of that restart.
   */
  JsonNode onlyRestart(int retries) {
    JsonNode recovery = status().path("coxswain");
    assertThat(recovery.path("restarts").asInt(0)).as("restarts in %s", recovery).isOne();
    assertThat(recovery.path("retries").asInt(0)).as("retries in %s", recovery).isEqualTo(retries);
    assertThat(recovery.path("history")).hasSize(1);
    JsonNode restart = recovery.at("/history/0");
    assertThat(restart.path("charged").asBoolean(false)).as("charged").isEqualTo(retries > 0);
    return restart;
  }

  private static boolean hasEnded(JsonNode status) {
    return hasSucceeded(status) || hasCondition(status, "Failed");
  }

  private static boolean hasSucceeded(JsonNode status) {
    return hasCondition(status, "Succeeded") || hasCondition(status, "Complete");
  }

  private static boolean hasCondition(JsonNode status, String type) {
    return status
        .path("conditions")
        .valueStream()
        .anyMatch(
            condition ->
                condition.path("type").asString().equals(type)
                    && condition.path("status").asString().equals("True"));
  }
}
