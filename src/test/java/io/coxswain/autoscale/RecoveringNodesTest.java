package io.coxswain.autoscale;

import static io.coxswain.autoscale.SimulatedCluster.requests;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class RecoveringNodesTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

  private final RecoveringNodes recovery = new RecoveringNodes();

  @Test
  void flappingNodesCostOneShrinkAndAreUsedAgainOnceTheyStayUp() {
    SimulatedCluster cluster = new SimulatedCluster().withNodes(200, 64, 256, 4);
    for (int job = 0; job < 50; job++) {
      cluster.job("job-" + job, 2, 40, 2, requests(1, 1, 1));
    }
    cluster.nodes.forEach(node -> cluster.recovery.observe(node(node.name(), "True"), cluster.now));
    cluster.run(10);
    assertThat(trainers(cluster)).isEqualTo(800);
    List<SchedulableNode> flapping = List.copyOf(cluster.nodes.subList(0, 20));

    List<ResizeDecision> later = new ArrayList<>();
    for (int flap = 0; flap < 10; flap++) {
      setReady(cluster, flapping, false);
      List<ResizeDecision> shrinks = cluster.run(1);
      assertThat(trainers(cluster)).isEqualTo(720);
      if (flap > 0) {
        later.addAll(shrinks);
      }
      later.addAll(cluster.run(3));
      setReady(cluster, flapping, true);
      later.addAll(cluster.run(4));
    }
    assertThat(later).isEmpty();

    cluster.now = cluster.now.plusSeconds(300);
    cluster.run(10);
    assertThat(trainers(cluster)).isEqualTo(800);
  }

  @Test
  void aRecoveringNodeKeepsItsTrainersAndDoesNotBlockGrowthOnOtherNodes() {
    SimulatedCluster cluster = new SimulatedCluster().withNodes(2, 64, 256, 4);
    cluster.job("job", 1, 40, 6, requests(1, 1, 1));
    cluster.recovery.observe(node("node-0", "True"), cluster.now);
    cluster.recovery.observe(node("node-0", "False"), cluster.now);
    cluster.recovery.observe(node("node-0", "True"), cluster.now);
    assertThat(cluster.run(3)).isEmpty();

    cluster.withNodes(1, 64, 256, 4).run(3);
    assertThat(trainers(cluster)).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"not Ready", "tainted", "deleted", "missing from a list"})
  void aNodeThatWasDownRecoversForFiveMinutes(String how) {
    recovery.observe(node("a", "True"), NOW);
    switch (how) {
      case "not Ready" -> recovery.observe(node("a", "Unknown"), NOW);
      case "tainted" ->
          recovery.observe(
              node("a", "True").set("spec", json("{'taints': [{'effect': 'NoExecute'}]}")), NOW);
      case "deleted" -> recovery.remove("a", NOW);
      default -> recovery.retain(Set.of(), NOW);
    }
    recovery.observe(node("a", "True"), NOW.plusSeconds(600));

    assertThat(recovery.recovering(NOW.plusSeconds(899))).containsExactly("a");
    assertThat(recovery.recovering(NOW.plusSeconds(900))).isEmpty();
  }

  @Test
  void aNewNodeAndAnUncordonedOneHaveNotBeenDown() {
    recovery.observe(node("a", "False"), NOW);
    recovery.observe(node("a", "True"), NOW);
    recovery.observe(node("a", "True").set("spec", json("{'unschedulable': true}")), NOW);
    recovery.observe(node("a", "True"), NOW);

    assertThat(recovery.recovering(NOW)).isEmpty();
  }

  @ParameterizedTest(name = "created {0} s ago, Ready for {1} s: {2}")
  @CsvSource({"86400, 60, true", "86400, 301, false", "120, 60, false", "86400, -86400, false"})
  void anOutageBeforeTheWatchBeganIsInferredFromTheNode(
      long age, long readyFor, boolean recovering) {
    ObjectNode node = node("a", "True");
    node.withObject("/metadata").put("creationTimestamp", NOW.minusSeconds(age).toString());
    node.withObject("/status/conditions/0")
        .put("lastTransitionTime", NOW.minusSeconds(readyFor).toString());
    recovery.observe(node, NOW);

    assertThat(recovery.recovering(NOW).contains("a")).isEqualTo(recovering);
  }

  private static void setReady(
      SimulatedCluster cluster, List<SchedulableNode> nodes, boolean ready) {
    nodes.forEach(
        node ->
            cluster.recovery.observe(node(node.name(), ready ? "True" : "Unknown"), cluster.now));
    if (ready) {
      cluster.nodes.addAll(nodes);
    } else {
      cluster.nodes.removeAll(nodes);
      cluster.pods.stream()
          .filter(pod -> pod.node != null && nodes.contains(pod.node))
          .forEach(SimulatedCluster.Pod::delete);
    }
  }

  private static int trainers(SimulatedCluster cluster) {
    return cluster.jobs.stream().mapToInt(job -> job.size).sum();
  }

  private static ObjectNode node(String name, String ready) {
    return json(
        "{'metadata': {'name': '%1$s', 'uid': '%1$s'}, 'status': {'conditions': [{'type': 'Ready',"
            + " 'status': '%2$s'}]}}",
        name, ready);
  }
}
