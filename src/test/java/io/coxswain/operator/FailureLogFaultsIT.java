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

/** A proxy plays the kubelet's log endpoint, and breaks the way to the stored logs. */
class FailureLogFaultsIT {
  private static final String LOG = "GET .*/log\\?tailLines=200";

  @BeforeAll
  static void warmUp() {
    OperatorFixture.warmUp();
  }

  @Scenario
  void theEndOfAHugeLogIsKeptInAnObjectThatTheJobOwns() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on(LOG, Fault.say(() -> "é".repeat(3_000_000) + "\nKeyError: 'loss'\n"));

      failAndRecover(rig);

      JsonNode stored = awaitStored(rig);
      String text = Json.text(stored.at("/first/0"), "text");
      assertThat(text).matches("é{8000,8192}\nKeyError: 'loss'");
      assertThat(stored.at("/metadata/ownerReferences/0/uid").asString())
          .isEqualTo(ApiPaths.uidOf(rig.jobs.job("j")));
    }
  }

  @Scenario
  void aKubeletThatNeverAnswersDoesNotStopARecovery() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on(LOG, Fault.SWALLOW);

      failAndRecover(rig);

      assertThat(rig.proxy.seen(LOG + "|DELETE .*/pods/")).first().asString().startsWith("GET");
      rig.operator.awaitLog("Cannot read the log of the failed pod j-worker-0");
    }
  }

  @Scenario
  void aWriteThatFailsIsRepeatedAndItsRefusalIsNotLogged() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on(LOG, Fault.say(() -> "password=hunter2"));
      rig.proxy.on("POST .*/failurelogs", 2, Fault.answer(500, "cannot store password=hunter2"));

      failAndRecover(rig);

      assertThat(awaitStored(rig).toString()).contains("hunter2");
      assertThat(rig.operator.log()).noneMatch(line -> line.contains("hunter2"));
    }
  }

  @Scenario
  void withoutTheCrdJobsAreServedAndTheLogSaysSoOnce() {
    assertServedDespite(Fault.page(404, "404 page not found"), "lacks the CRD failurelogs");
  }

  @Scenario
  void withoutTheRightJobsAreServedAndTheLogSaysSoOnce() {
    assertServedDespite(Fault.answer(403, "forbidden"), "may not write failurelogs");
  }

  @Scenario
  void aKubeletsComplaintThatQuotesTheLogStaysOutOfTheStatus() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on("GET .*/log\\?", Fault.say(() -> "unsupported log format: \"hunter2\""));

      rig.jobs.start(Manifests.with(tfJob("j", 1, "Never"), "stall-timeout", "1s"), 1);

      rig.jobs.awaitCause("j", "cannot be read");
      assertThat(rig.jobs.job("j").toString()).doesNotContain("hunter2");
    }
  }

  private static void assertServedDespite(Fault fault, String warning) {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on(LOG, Fault.say(() -> "an error"));
      var refusals = rig.proxy.on("/failurelogs", fault);

      failAndRecover(rig);
      rig.jobs.exit("j-worker-0", 1);

      rig.jobs.await("j", JobState.FAILED);
      refusals.awaitHits(2);
      rig.assertWarnedOnce(warning);
    }
  }

  private static void failAndRecover(OperatorFixture rig) {
    rig.jobs.start(tfJob("j", 1, "ExitCode"), 1);
    rig.jobs.awaitReplacement("j-worker-0", rig.jobs.exit("j-worker-0", 137));
  }

  private static JsonNode awaitStored(OperatorFixture rig) {
    String path = ApiPaths.collection(FailureLog.KIND, rig.jobs.name());
    eventually(() -> assertThat(rig.jobs.list(path)).hasSize(1));
    return rig.jobs.list(path).values().iterator().next();
  }
}
