package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.operator.TestTimings;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.time.Duration;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tests Leases that no replica wrote and that nobody renews. Each must be deleted once it expires.
 */
class OddLeasesIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String ALL_SHARDS = "tfjob=ffffffffffffffff";

  /** The operator has no peer that could delete its Lease, so only the expiry needs to be short. */
  private static final OperatorTimings QUICK_EXPIRY =
      TestTimings.shortWith(
          TestTimings.SHORT.watches(),
          new LeaseTimings(
              LeaseTimings.DEFAULT.renewInterval(),
              LeaseTimings.DEFAULT.renewDeadline(),
              Duration.ofSeconds(1)));

  private final TestNamespace ns = CLUSTER.namespace();

  @Scenario
  void aLongLeaseDurationIsIgnored() {
    ObjectNode lease = lease("long", ALL_SHARDS);
    lease.withObjectProperty("spec").put("leaseDurationSeconds", Integer.MAX_VALUE);
    CLUSTER.post(ns.leases(), lease);

    assertAJobIsServedAndOnlyOurLeaseStays();
  }

  @Scenario
  void aFinalizerDoesNotKeepShardsClaimed() {
    for (String name : new String[] {"held", "terminating"}) {
      ObjectNode lease = lease(name, ALL_SHARDS);
      lease.withObjectProperty("metadata").putArray("finalizers").add("example.com/keep");
      CLUSTER.post(ns.leases(), lease);
    }
    CLUSTER.delete(ns.leases() + "/terminating");

    assertAJobIsServedAndOnlyOurLeaseStays();
  }

  @Scenario
  void longTextsAndSeveralPagesOfLeasesDoNotBlockTheTakeover() {
    CLUSTER.post(ns.leases(), lease("letters", "a".repeat(100_000)));
    String manyControllers =
        IntStream.range(0, 9_000)
            .mapToObj(each -> "d" + each + "=ffffffffffffffff")
            .collect(joining(","));
    CLUSTER.post(ns.leases(), lease("duties", manyControllers));
    ObjectNode longHolder = lease("wordy", ALL_SHARDS);
    longHolder.withObjectProperty("spec").put("holderIdentity", "h".repeat(100_000));
    CLUSTER.post(ns.leases(), longHolder);
    // These sort before the operator's own, which is then not on the first page.
    IntStream.range(0, 120)
        .forEach(each -> CLUSTER.post(ns.leases(), lease("a" + each, ALL_SHARDS)));

    assertAJobIsServedAndOnlyOurLeaseStays();
  }

  private void assertAJobIsServedAndOnlyOurLeaseStays() {
    ns.submit(tfJob("job", 1, "Never"));
    try (EmbeddedOperator operator =
        EmbeddedOperator.launch(QUICK_EXPIRY, ns, CLUSTER.kubeconfig()).ready()) {
      ns.awaitPods("job", 1);

      eventually(
          () ->
              assertThat(ns.list(ns.leases()).keySet())
                  .singleElement()
                  .asString()
                  .startsWith("coxswain-"));
      assertThat(operator.log())
          .allMatch(line -> line.length() < 500)
          .noneMatch(line -> line.contains("was deleted"));
    }
  }

  private ObjectNode lease(String name, String shards) {
    return json(
        "{'metadata': {'name': '%s', 'labels': {'coxswain.io/scope': '%s'}, 'annotations':"
            + " {'coxswain.io/duties': 'tfjob', 'coxswain.io/shards': '%s'}}}",
        name, ns.name(), shards);
  }
}
