package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.role;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.with;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Labels;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * PodGroups on a real API server, under CRDs that take any fields. The test plays the scheduler.
 */
class PodGroupsIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace VOLCANO = CLUSTER.namespace();
  private static final TestNamespace PLUGINS = CLUSTER.namespace();

  private static OperatorFixture volcano;
  private static OperatorFixture plugins;

  @BeforeAll
  static void start() {
    installCrd(ChildKind.VOLCANO_GROUP.kind());
    installCrd(ChildKind.PLUGIN_GROUP.kind());
    volcano = OperatorFixture.start(VOLCANO, "gang-scheduler-name: Volcano");
    plugins = OperatorFixture.start(PLUGINS, "gang-scheduler-name: coscheduler");
  }

  @AfterAll
  static void stop() {
    volcano.close();
    plugins.close();
  }

  @Test
  void aQueuedJobSaysSoAndMakesNoWritesUntilVolcanoAdmitsIt() {
    VOLCANO.submit(
        withRunPolicy(tfJob("queued", 2, "Never"), "{'schedulingPolicy': {'queue': 'research'}}"));
    VOLCANO.awaitCause("queued", "queue research", "Volcano");
    assertThat(group(VOLCANO, "queued").path("spec").path("queue").asString())
        .isEqualTo("research");

    // Volcano keeps rewriting the status of a group that waits, and each time the job is woken.
    String writes = "^(PUT|PATCH|DELETE) .*/queued";
    List<String> before = volcano.proxy.seen(writes);
    for (int round = 0; round < 3; round++) {
      report("queued", round % 2 == 0 ? "Pending" : "");
      // Another job's progress shows that there was time for a write.
      String other = "other-" + round;
      VOLCANO.submit(tfJob(other, 1, "Never"));
      VOLCANO.awaitCause(other, "queue default");
    }
    assertThat(volcano.proxy.seen(writes)).isEqualTo(before);
    assertThat(VOLCANO.pods("queued")).isEmpty();
    assertThat(VOLCANO.status("queued").startTime()).isNull();

    report("queued", "Inqueue");
    JsonNode pod = VOLCANO.awaitPods("queued", 2).get("queued-worker-1");
    assertThat(pod.at("/spec/schedulerName").asString()).isEqualTo("volcano");
    assertThat(pod.at("/metadata/annotations/scheduling.k8s.io~1group-name").asString())
        .isEqualTo("queued");

    VOLCANO.exit("queued-worker-0", 0);
    VOLCANO.await("queued", JobState.SUCCEEDED);
    eventually(() -> assertThat(group(VOLCANO, "queued").isMissingNode()).isTrue());
  }

  @Test
  void anUpdateKeepsVolcanosAnnotations() {
    VOLCANO.submit(tfJob("noted", 1, "Never"));
    VOLCANO.awaitCause("noted", "queue default");
    String path = ApiPaths.object(ChildKind.VOLCANO_GROUP.kind(), VOLCANO.name(), "noted");
    VOLCANO
        .cluster()
        .patch(path, json("{'metadata': {'annotations': {'volcano.sh/note': 'kept'}}}"));

    VOLCANO.cluster().patch(VOLCANO.pathOf("noted"), tfJob("noted", 3, "Never"));

    eventually(
        () -> assertThat(group(VOLCANO, "noted").at("/spec/minMember").asInt()).isEqualTo(3));
    assertThat(group(VOLCANO, "noted").at("/metadata/annotations").propertyNames())
        .contains("volcano.sh/note");

    // Kubeflow's operator leaves groups that have no annotation at all.
    VOLCANO.cluster().patch(path, json("{'metadata': {'annotations': null}}"));
    eventually(
        () ->
            assertThat(group(VOLCANO, "noted").at("/metadata/annotations").propertyNames())
                .containsExactly(Labels.DIGEST));
  }

  @Test
  void aStartOrderDoesNotDeadlockWithVolcano() {
    VOLCANO.submit(ordered());
    VOLCANO.awaitCause("ordered", "queue default");
    report("ordered", "Inqueue");

    scheduleAsAGang(VOLCANO);
  }

  @Test
  void aStartOrderDoesNotDeadlockWithSchedulerPlugins() {
    PLUGINS.submit(ordered());

    scheduleAsAGang(PLUGINS);
  }

  @Test
  void aGroupFollowsItsJobsSizeAndGoesWhileTheJobIsSuspended() {
    PLUGINS.submit(
        withRunPolicy(
            tfJob("sized", 2, "Never"), "{'schedulingPolicy': {'scheduleTimeoutSeconds': 40}}"));
    JsonNode pod = PLUGINS.awaitPods("sized", 2).get("sized-worker-0");
    assertThat(pod.at("/spec/schedulerName").asString()).isEqualTo("coscheduler");
    assertThat(pod.at("/metadata/labels/scheduling.x-k8s.io~1pod-group").asString())
        .isEqualTo("sized");
    assertThat(group(PLUGINS, "sized").at("/spec/scheduleTimeoutSeconds").asInt()).isEqualTo(40);

    edit("{'tfReplicaSpecs': {'Worker': {'replicas': 3}}}");
    eventually(() -> assertThat(minMember(PLUGINS, "sized")).isEqualTo(3));

    edit("{'runPolicy': {'suspend': true}}");
    eventually(() -> assertThat(group(PLUGINS, "sized").isMissingNode()).isTrue());

    edit("{'runPolicy': {'suspend': false}}");
    eventually(() -> assertThat(minMember(PLUGINS, "sized")).isEqualTo(3));
    PLUGINS.awaitPods("sized", 3);
  }

  private static ObjectNode ordered() {
    ObjectNode job = with(tfJob("ordered", 3, "Never"), "start-order", "PS,Worker");
    job.withObject("/spec/tfReplicaSpecs").set("PS", role("tensorflow", 2, "Never"));
    return job;
  }

  /** Runs pods only when there are as many as their group asks for. */
  private static void scheduleAsAGang(TestNamespace ns) {
    for (int count : List.of(2, 5)) {
      Set<String> pods = ns.awaitPods("ordered", count).keySet();
      eventually(() -> assertThat(minMember(ns, "ordered")).isEqualTo(count));
      pods.forEach(ns::run);
    }
    ns.await("ordered", JobState.RUNNING);
  }

  private static void edit(String spec) {
    CLUSTER.patch(PLUGINS.pathOf("sized"), json("{'spec': " + spec + "}"));
  }

  private static void report(String job, String phase) {
    CLUSTER.patch(pathOf(VOLCANO, job), json("{'status': {'phase': '%s'}}", phase));
  }

  private static int minMember(TestNamespace ns, String job) {
    return group(ns, job).at("/spec/minMember").asInt(0);
  }

  private static JsonNode group(TestNamespace ns, String job) {
    return CLUSTER.find(pathOf(ns, job));
  }

  private static String pathOf(TestNamespace ns, String job) {
    ChildKind kind = ns.equals(VOLCANO) ? ChildKind.VOLCANO_GROUP : ChildKind.PLUGIN_GROUP;
    return ApiPaths.object(kind.kind(), ns.name(), job);
  }

  private static void installCrd(ResourceKind kind) {
    ObjectNode crd =
        json(
            """
            {'metadata': {'name': '%s'},
             'spec': {'group': '%s', 'scope': 'Namespaced',
               'names': {'kind': 'PodGroup', 'plural': 'podgroups'},
               'versions': [{'name': '%s', 'served': true, 'storage': true, 'schema':
                 {'openAPIV3Schema': {'type': 'object', 'x-kubernetes-preserve-unknown-fields': true}}}]}}
            """,
            kind.resource(), kind.group(), kind.version());
    // The server wants this of every group under k8s.io.
    crd.withObject("/metadata/annotations")
        .put("api-approved.kubernetes.io", "unapproved, a test's");
    CLUSTER.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd);
    eventually(
        () ->
            assertThat(CLUSTER.call("GET", ApiPaths.group(kind), null).text())
                .contains("podgroups"));
  }
}
