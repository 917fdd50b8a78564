package io.coxswain.sharding;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.JobKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardAssignmentTest {
  private static final List<String> CONTROLLERS = List.of("tfjob", "jaxjob", "autoscaler");

  private final Random random = new Random(1);

  @Test
  void eachShardOfAnOfferedControllerHasOneOwnerThatOffersIt() {
    for (int trial = 0; trial < 200; trial++) {
      Map<String, Set<String>> replicas = replicas(1 + random.nextInt(6));
      Map<Shard, String> owners = owners(replicas);

      assertThat(owners.keySet())
          .isEqualTo(
              replicas.values().stream()
                  .flatMap(Set::stream)
                  .flatMap(Shard::allOf)
                  .collect(toSet()));
      assertThat(owners.entrySet())
          .allMatch(owner -> replicas.get(owner.getValue()).contains(owner.getKey().controller()));
    }
  }

  @Test
  void aNewReplicaMovesShardsOnlyToItself() {
    for (int trial = 0; trial < 200; trial++) {
      Map<String, Set<String>> replicas = replicas(1 + random.nextInt(6));
      Map<Shard, String> before = owners(replicas);
      String newcomer = name();
      replicas.put(newcomer, Set.copyOf(CONTROLLERS));

      assertThat(owners(replicas).entrySet())
          .allMatch(
              owner ->
                  owner.getValue().equals(newcomer)
                      || owner.getValue().equals(before.get(owner.getKey())));
    }
  }

  @Test
  void twoReplicasShareAboutEvenly() {
    Set<String> controller = Set.of("tfjob");
    for (int trial = 0; trial < 200; trial++) {
      assertThat(ShardAssignment.assignedTo(name(), controller, Map.of(name(), controller)))
          .hasSizeBetween(16, 48);
    }
  }

  @Test
  void namesThatHashAlikeStillAgree() {
    assertThat(owners(Map.of("Aa", Set.of("tfjob"), "BB", Set.of("tfjob")))).hasSize(Shard.COUNT);
  }

  /** Releases run side by side, and would serve a job twice or never if these changed. */
  @ParameterizedTest
  @CsvSource({"default, mnist, 33", "ml, bert-large, 2", "a, b, 28"})
  void aJobsShardIsFixed(String namespace, String name, int number) {
    assertThat(Shard.of(new JobKey("tfjob", namespace, name)))
        .isEqualTo(new Shard("tfjob", number));
  }

  @Test
  void aReplicasAssignmentIsFixed() {
    Set<String> controller = Set.of("tfjob");

    assertThat(
            ReplicaLease.format(
                ReplicaLease.masksOf(
                    ShardAssignment.assignedTo("a", controller, Map.of("b", controller)))))
        .isEqualTo("tfjob=1f06b00a4274c82");
  }

  @Test
  void claimsAreStoredAsMasks() {
    Set<Shard> claims = Set.of(new Shard("tfjob", 0), new Shard("tfjob", 63), Shard.AUTOSCALER);

    Map<String, Long> masks = ReplicaLease.masksOf(claims);
    assertThat(ReplicaLease.format(masks)).isEqualTo("autoscaler=1,tfjob=8000000000000001");
    assertThat(ReplicaLease.parse(ReplicaLease.format(masks))).isEqualTo(masks);
    assertThat(ReplicaLease.parse("=,tfjob=zz,,")).isEmpty();
    assertThat(ReplicaLease.parse("a".repeat(100_000) + ",tfjob=1")).isEmpty();
  }

  /** Fails if two replicas think that a shard is theirs. */
  private static Map<Shard, String> owners(Map<String, Set<String>> replicas) {
    Map<Shard, String> owners = new HashMap<>();
    replicas.forEach(
        (replica, controllers) -> {
          Map<String, Set<String>> peers = new HashMap<>(replicas);
          peers.remove(replica);
          ShardAssignment.assignedTo(replica, controllers, peers)
              .forEach(shard -> assertThat(owners.put(shard, replica)).isNull());
        });
    return owners;
  }

  private Map<String, Set<String>> replicas(int count) {
    Map<String, Set<String>> replicas = new HashMap<>();
    while (replicas.size() < count) {
      replicas.put(
          name(),
          CONTROLLERS.stream().filter(controller -> random.nextInt(4) > 0).collect(toSet()));
    }
    return replicas;
  }

  private String name() {
    return "coxswain-%012x".formatted(random.nextLong() >>> 16);
  }
}
