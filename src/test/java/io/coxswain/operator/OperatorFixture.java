package io.coxswain.operator;

import static io.coxswain.testing.Manifests.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one scenario has to itself: a namespace, an account, and an operator behind a proxy.
 * Whatever the scenario does to them, the operator must log no error.
 */
final class OperatorFixture implements AutoCloseable {
  private static final String ACCOUNT = "operator";
  private static final String RULES =
      "[{'apiGroups': ['kubeflow.org', 'autoscaling', 'coordination.k8s.io', 'coxswain.io'],"
          + " 'resources': ['*'], 'verbs': ['*']}, {'apiGroups': [''], 'resources': ['services',"
          + " 'events', 'pods/log'], 'verbs': ['*']}, {'apiGroups': [''], 'resources': ['pods'],"
          + " 'verbs': [%s]}]";

  final TestNamespace jobs;
  final FaultProxy proxy;
  final EmbeddedOperator operator;

  private OperatorFixture(TestNamespace jobs, String token, String... configuration) {
    this.jobs = jobs;
    this.proxy = new FaultProxy(jobs.cluster());
    this.operator =
        EmbeddedOperator.launch(
                jobs, jobs.cluster().kubeconfig(proxy.address(), token), configuration)
            .ready();
  }

  /** Operators that all load their classes at once can stall for long enough to lose a Lease. */
  static void warmUp() {
    try (OperatorFixture rig = start()) {
      rig.jobs.submit(Manifests.tfJob("j", 1, "Never"));
      rig.finish("j", 1);
    }
  }

  /** With an administrator's rights. */
  static OperatorFixture start(String... configuration) {
    return start(TestCluster.shared().namespace(), configuration);
  }

  static OperatorFixture start(TestNamespace jobs, String... configuration) {
    return new OperatorFixture(jobs, jobs.cluster().token(), configuration);
  }

  /** With rights that can be taken away. */
  static OperatorFixture startWithRole() {
    TestNamespace jobs = TestCluster.shared().namespace();
    String token = jobs.account(ACCOUNT);
    jobs.grant(ACCOUNT, RULES.formatted("'*'"));
    jobs.awaitRight(ACCOUNT, "create", true);
    return new OperatorFixture(jobs, token);
  }

  /** Takes one verb on pods away. */
  void revoke(String verb) {
    allow(
        Stream.of("get", "list", "watch", "create", "delete")
            .filter(each -> !each.equals(verb))
            .collect(joining("', '", "'", "'")));
    jobs.awaitRight(ACCOUNT, verb, false);
  }

  void restoreRights() {
    allow("'*'");
  }

  /** Runs a job's pods to success, and checks that no fault was held against the job. */
  void finish(String job, int pods) {
    jobs.awaitPods(job, pods).keySet().forEach(pod -> jobs.exit(pod, 0));
    assertThat(jobs.await(job, JobState.SUCCEEDED).recovery().restarts()).isZero();
  }

  List<String> warnings() {
    return operator.log().stream().filter(line -> line.startsWith("WARN")).toList();
  }

  void assertWarnedOnce(String text) {
    assertThat(warnings()).filteredOn(line -> line.contains(text)).hasSize(1);
  }

  @Override
  public void close() {
    operator.close();
    proxy.close();
    assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
  }

  private void allow(String verbs) {
    jobs.cluster()
        .patch(
            "/apis/rbac.authorization.k8s.io/v1/namespaces/" + jobs.name() + "/roles/" + ACCOUNT,
            json("{'rules': " + RULES.formatted(verbs) + "}"));
  }
}
