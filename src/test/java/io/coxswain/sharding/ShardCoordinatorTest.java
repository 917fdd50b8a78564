package io.coxswain.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.JobKey;
import io.coxswain.sharding.SimulatedReplicas.Replica;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests the Lease protocol with the default durations, in simulated time, so that they hold on any
 * machine.
 */
class ShardCoordinatorTest {
  private final SimulatedReplicas group = new SimulatedReplicas(1);

  @Test
  void theDefaultDurationsAreTheDocumentedOnes() {
    assertThat(LeaseTimings.DEFAULT.renewInterval()).hasSeconds(2);
    assertThat(LeaseTimings.DEFAULT.renewDeadline()).hasSeconds(6);
    assertThat(LeaseTimings.DEFAULT.leaseDuration()).hasSeconds(8);
  }

  @Test
  void aSoleReplicaServesAtOnceWithoutATakeover() {
    Replica only = group.start();
    group.run(50);

    group.assertAllServed();
    assertThat(only.coordinator.shardsHeld()).isEqualTo(Shard.COUNT);
    assertThat(only.takeovers).isZero();
  }

  @Test
  void anIdleReplicaWritesOnceInTwoSeconds() {
    start(3);
    int before = group.leases.writes();
    group.run(60_000);

    assertThat(group.leases.writes() - before).isBetween(3 * 29, 3 * 30);
  }

  @Test
  void aCleanStopHandsOverAtOnce() {
    List<Replica> replicas = start(3);
    Future<Void> left = replicas.get(0).coordinator.leave();
    group.run(100);

    group.assertAllServed();
    assertThat(left.succeeded()).isTrue();
    assertThat(group.leases.names()).doesNotContain(replicas.get(0).name);
  }

  @Test
  void aKilledReplicaIsReplacedAfterEightSecondsAndItsLeaseDeleted() {
    start(1).get(0).freeze();
    Replica next = group.start();

    group.run(7_900);
    assertThat(next.coordinator.shardsHeld()).isZero();
    group.run(200);
    assertThat(next.coordinator.shardsHeld()).isEqualTo(Shard.COUNT);
    assertThat(next.takeovers).isPositive();
    assertThat(group.leases.names()).containsExactly(next.name);
  }

  @Test
  void aReplicaThatIsCutOffStopsBeforeItsPeerStartsAndLaterGetsItsShareBack() {
    Replica cut = start(2).get(0);
    int share = cut.coordinator.shardsHeld();
    cut.cutOff = true;

    group.run(6_000);
    assertThat(cut.coordinator.shardsHeld()).isZero();
    assertThat(group.leases.names()).hasSize(2);
    group.run(2_100);
    group.assertAllServed();

    cut.cutOff = false;
    group.run(5_000);
    assertThat(cut.coordinator.shardsHeld()).isEqualTo(share).isPositive();
    assertThat(cut.reconnects).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, Integer.MAX_VALUE})
  void anUnrenewedLeaseLastsEightSecondsWhateverDurationItStates(int seconds) {
    group.leases.putForeignLease("odd", "tfjob", "tfjob=ffffffffffffffff", seconds);
    Replica only = group.start();

    group.run(7_900);
    assertThat(only.coordinator.shardsHeld()).isZero();
    group.run(200);
    group.assertAllServed();
  }

  @ParameterizedTest
  @CsvSource({"'', tfjob=ffffffffffffffff", "tfjob, ''"})
  void shardsThatAPeerKeepsOrNeverTakesAreReportedUntilItGoes(String controllers, String claims) {
    group.leases.putForeignLease("odd", controllers, claims, 8);
    ShardCoordinator only = group.start().coordinator;
    for (int second = 0; second < 20; second++) {
      if (second < 16) {
        assertThat(only.unservedShards()).isEmpty();
      }
      group.leases.putForeignLease("odd", controllers, claims, 8);
      group.run(1_000);
    }
    int unserved = Shard.COUNT - only.shardsHeld();
    assertThat(only.unservedShards().orElseThrow())
        .startsWith(unserved + " shards of tfjob have no owner")
        .endsWith("see the Leases odd.");

    group.run(8_000);
    assertThat(only.unservedShards()).isEmpty();
  }

  @Test
  void aReplicaThatCannotRenewSaysSoAndItsSuccessorReportsNothing() {
    List<Replica> replicas = start(2);
    Replica cut = replicas.get(0);
    cut.cutOff = true;
    for (int second = 0; second < 30; second++) {
      group.run(1_000);
      assertThat(replicas.get(1).coordinator.unservedShards()).isEmpty();
    }
    assertThat(cut.coordinator.unservedShards().orElseThrow()).contains("cannot renew its Lease");

    cut.cutOff = false;
    group.run(10_000);
    assertThat(cut.coordinator.unservedShards()).isEmpty();
  }

  @Test
  void aWriteInFlightHoldsBackItsOwnShardAndNoOther() {
    Replica oldOwner = start(1).get(0);
    JobKey job = new JobKey("tfjob", "ml", "slow");
    oldOwner.writing.add(job);
    Replica newOwner = start(1).get(0);
    Future<Void> left = oldOwner.coordinator.leave();

    group.run(20_000);
    assertThat(SimulatedReplicas.SHARDS)
        .filteredOn(shard -> !newOwner.coordinator.holds(shard))
        .containsExactly(Shard.of(job));
    assertThat(left.isComplete()).isFalse();

    oldOwner.answerWrites();
    group.run(100);
    group.assertAllServed();
    assertThat(left.succeeded()).isTrue();
  }

  @Test
  void aNewReplicaWaitsForTheWritesInFlightOnItsShards() {
    Replica oldOwner = start(1).get(0);
    IntStream.range(0, 1_000)
        .forEach(job -> oldOwner.writing.add(new JobKey("tfjob", "ml", "j" + job)));
    Replica newOwner = start(1).get(0);
    assertThat(newOwner.coordinator.shardsHeld()).isZero();

    oldOwner.answerWrites();
    group.run(100);
    group.assertAllServed();
    assertThat(newOwner.coordinator.shardsHeld()).isPositive();
  }

  @Test
  void throughAnyFaultsNoShardHasTwoHoldersAndAfterwardsEachHasOne() {
    for (int seed = 0; seed < Integer.getInteger("seeds", 24); seed++) {
      SimulatedReplicas faulty = new SimulatedReplicas(seed);
      faulty.faultRate = seed % 4 * 0.08;
      faulty.start();
      for (int step = 0; step < 40; step++) {
        injectFault(faulty);
        faulty.run(faulty.random.nextInt(faulty.random.nextBoolean() ? 30 : 7_000));
      }
      faulty.faultRate = 0;
      for (Replica replica : faulty.replicas) {
        replica.cutOff = false;
        replica.thaw();
      }
      faulty.start();
      faulty.run(40_000);
      faulty.assertAllServed();
    }
  }

  private static void injectFault(SimulatedReplicas faulty) {
    Replica target = faulty.replicas.get(faulty.random.nextInt(faulty.replicas.size()));
    switch (faulty.random.nextInt(12)) {
      case 0, 1 -> faulty.start();
      case 2 -> target.coordinator.leave();
      case 3, 4 -> target.freeze();
      case 5, 6 -> target.cutOff = true;
      default -> {
        target.cutOff = false;
        target.thaw();
      }
    }
  }

  private List<Replica> start(int count) {
    List<Replica> started = Stream.generate(group::start).limit(count).toList();
    group.run(1_000);
    return started;
  }
}
