package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.sharding.LeaseTimings;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.FaultProxy.Rule;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.time.Duration;

/** An outage shows in the probes, in a metric and in the log, and stops nothing else. */
class OutagesIT {
  private final TestNamespace jobs = TestCluster.shared().namespace();

  @Scenario
  void aKindThatCannotBeListedIsReportedAndDoesNotBlockTheStart() {
    try (FaultProxy proxy = new FaultProxy(jobs.cluster())) {
      Rule broken = proxy.on("^GET .*/jaxjobs\\?limit=250", Fault.answer(500, "private words"));
      try (CoxswainProcess operator = serve(proxy, TestTimings.SHORT)) {
        jobs.start(tfJob("j", 1, "Never"), 1);

        awaitOutage(operator, "JAXJob", "JAXJob is not served", "status 500");
        assertThat(operator.get("/readyz").text()).doesNotContain("TFJob", "private words");
        assertThat(operator.get("/api/v1/jobs").code()).isEqualTo(200);
        assertThat(operator.log()).containsPattern("Cannot watch jaxjobs.*private words");

        broken.lift();
        awaitRecovery(operator);
      }
    }
  }

  @Scenario
  void noKindIsServedWhilePodsCannotBeWatched() {
    try (FaultProxy proxy = new FaultProxy(jobs.cluster());
        CoxswainProcess operator = serve(proxy, TestTimings.SHORT)) {
      Rule broken = proxy.on("/pods\\?watch", Fault.answer(403, "forbidden"));
      proxy.cutWatches();

      awaitOutage(operator, "TFJob", "TFJob is not served: pods cannot be watched");

      broken.lift();
      awaitRecovery(operator);
    }
  }

  @Scenario
  void shardsAreNotServedWhileTheLeaseCannotBeRenewed() {
    LeaseTimings leases =
        new LeaseTimings(Duration.ofSeconds(1), Duration.ofSeconds(3), Duration.ofSeconds(4));
    try (FaultProxy proxy = new FaultProxy(jobs.cluster());
        CoxswainProcess operator =
            serve(proxy, TestTimings.shortWith(TestTimings.SHORT.watches(), leases))) {
      Rule broken = proxy.on("^PUT .*/leases/", Fault.answer(500, "no"));

      awaitOutage(operator, "shards", "Lease");

      broken.lift();
      awaitRecovery(operator);
    }
  }

  private CoxswainProcess serve(FaultProxy proxy, OperatorTimings timings) {
    return CoxswainProcess.run(timings, proxy.kubeconfig(), "--namespace=" + jobs.name());
  }

  private static void awaitOutage(CoxswainProcess operator, String subject, String... words) {
    eventually(() -> assertThat(operator.get("/readyz").text()).contains(words));
    assertThat(operator.get("/readyz").code()).isEqualTo(503);
    assertThat(operator.get("/healthz").code()).isEqualTo(200);
    assertThat(operator.get("/healthz").text()).contains(words);
    assertThat(operator.get("/metrics").text())
        .contains("coxswain_unserved{subject=\"" + subject + "\"} 1.0");
  }

  private static void awaitRecovery(CoxswainProcess operator) {
    eventually(() -> assertThat(operator.get("/readyz").text()).isEqualTo("ok"));
    assertThat(operator.get("/metrics").text()).doesNotContainPattern("coxswain_unserved.*} 1");
  }
}
