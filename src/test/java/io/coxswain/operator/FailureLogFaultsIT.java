package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.text.Json;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;

/** A proxy plays the kubelet's log endpoint, and injects faults into the writes of saved logs. */
class FailureLogFaultsIT {
  private static final String LOG = "GET .*/log\\?tailLines=1000";

  @BeforeAll
  static void warmUp() {
    OperatorFixture.warmUp();
  }

  @Scenario
  void theEndOfAHugeLogIsKeptInAnObjectThatTheJobOwns() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.proxy.on(LOG, Fault.replyOk(() -> "é".repeat(3_000_000) + "\nKeyError: 'loss'\n"));

      failAndRecover(fixture);

      JsonNode stored = awaitStored(fixture);
      String text = Json.text(stored.at("/first/0"), "text");
      assertThat(text).matches("é{8000,8192}\nKeyError: 'loss'");
      assertThat(stored.at("/metadata/ownerReferences/0/uid").asString())
          .isEqualTo(ApiPaths.uidOf(fixture.jobs.job("j")));
    }
  }

  @Scenario
  void aKubeletThatNeverAnswersDoesNotStopARecovery() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.proxy.on(LOG, Fault.SWALLOW);

      failAndRecover(fixture);

      assertThat(fixture.proxy.seen(LOG + "|DELETE .*/pods/")).first().asString().startsWith("GET");
      fixture.operator.awaitLog("Cannot read the log of the failed pod j-worker-0");
    }
  }

  @Scenario
  void aWriteThatFailsIsRepeatedAndItsRefusalIsNotLogged() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.proxy.on(LOG, Fault.replyOk(() -> "password=hunter2"));
      fixture.proxy.on(
          "POST .*/failurelogs", 2, Fault.answer(500, "cannot store password=hunter2"));

      failAndRecover(fixture);

      assertThat(awaitStored(fixture).toString()).contains("hunter2");
      assertThat(fixture.operator.log()).noneMatch(line -> line.contains("hunter2"));
    }
  }

  @Scenario
  void withoutTheCrdJobsAreServedAndTheLogSaysSoOnce() {
    assertServedDespite(
        Fault.replyWithText(404, "404 page not found"), "lacks the CRD failurelogs");
  }

  @Scenario
  void withoutTheRightJobsAreServedAndTheLogSaysSoOnce() {
    assertServedDespite(Fault.answer(403, "forbidden"), "may not write failurelogs");
  }

  @Scenario
  void aKubeletsComplaintThatQuotesTheLogStaysOutOfTheStatus() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.proxy.on("GET .*/log\\?", Fault.replyOk(() -> "unsupported log format: \"hunter2\""));

      fixture.jobs.start(Manifests.with(tfJob("j", 1, "Never"), "stall-timeout", "1s"), 1);

      fixture.jobs.awaitCause("j", "cannot be read");
      assertThat(fixture.jobs.job("j").toString()).doesNotContain("hunter2");
    }
  }

  private static void assertServedDespite(Fault fault, String warning) {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.proxy.on(LOG, Fault.replyOk(() -> "an error"));
      var refusals = fixture.proxy.on("/failurelogs", fault);

      failAndRecover(fixture);
      fixture.jobs.exit("j-worker-0", 1);

      fixture.jobs.await("j", JobState.FAILED);
      refusals.awaitHits(2);
      fixture.assertWarnedOnce(warning);
    }
  }

  private static void failAndRecover(OperatorFixture fixture) {
    fixture.jobs.start(tfJob("j", 1, "ExitCode"), 1);
    fixture.jobs.awaitReplacement("j-worker-0", fixture.jobs.exit("j-worker-0", 137));
  }

  private static JsonNode awaitStored(OperatorFixture fixture) {
    String path = ApiPaths.collection(FailureLog.KIND, fixture.jobs.name());
    eventually(() -> assertThat(fixture.jobs.list(path)).hasSize(1));
    return fixture.jobs.list(path).values().iterator().next();
  }
}
