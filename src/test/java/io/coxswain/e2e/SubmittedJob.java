package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** A job on the cluster, seen as its user sees it. */
record SubmittedJob(Namespace namespace, String resource) {

  JsonNode status() {
    return namespace.get(resource).path("status");
  }

  /** The present cause, which is the message of the newest condition. */
  String message() {
    JsonNode conditions = status().path("conditions");
    return conditions.path(conditions.size() - 1).path("message").asString("");
  }

  /** Waits for something that must happen before the job ends. */
  void awaitWhileLive(String what, Callable<Boolean> condition) {
    LongAwait.await(what)
        .until(
            () -> {
              JsonNode status = status();
              assertThat(hasEnded(status)).as("ended before %s: %s", what, status).isFalse();
              return condition.call();
            });
  }

  void awaitSuccess() {
    JsonNode status = LongAwait.await("the job to end").until(this::status, SubmittedJob::hasEnded);
    assertThat(holds(status, "Succeeded")).as("succeeded: %s", status).isTrue();
  }

  /** Checks that the job was restarted exactly once, at this cost, and returns the record of it. */
  JsonNode onlyRestart(int retries) {
    JsonNode ledger = status().path("coxswain");
    assertThat(ledger.path("restarts").asInt(0)).as("restarts in %s", ledger).isOne();
    assertThat(ledger.path("retries").asInt(0)).as("retries in %s", ledger).isEqualTo(retries);
    assertThat(ledger.path("history")).hasSize(1);
    JsonNode restart = ledger.at("/history/0");
    assertThat(restart.path("charged").asBoolean(false)).as("charged").isEqualTo(retries > 0);
    return restart;
  }

  private static boolean hasEnded(JsonNode status) {
    return holds(status, "Succeeded") || holds(status, "Failed");
  }

  private static boolean holds(JsonNode status, String type) {
    return status
        .path("conditions")
        .valueStream()
        .anyMatch(
            condition ->
                condition.path("type").asString().equals(type)
                    && condition.path("status").asString().equals("True"));
  }
}
