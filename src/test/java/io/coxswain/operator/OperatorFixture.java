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
 * Gives one scenario its own namespace, account, and operator behind a fault proxy. Closing it
 * checks that the operator logged no error, whatever the scenario did.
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

  private OperatorFixture(
      TestNamespace jobs, String token, OperatorTimings timings, String... configuration) {
    this.jobs = jobs;
    this.proxy = new FaultProxy(jobs.cluster());
    this.operator =
        EmbeddedOperator.launch(
                timings, jobs, jobs.cluster().kubeconfig(proxy.address(), token), configuration)
            .ready();
  }

  /**
   * Runs one job, so that the classes are loaded. Operators that all load them at once can stall
   * for long enough to lose a Lease.
   */
  static void warmUp() {
    try (OperatorFixture fixture = start()) {
      fixture.jobs.submit(Manifests.tfJob("j", 1, "Never"));
      fixture.finish("j", 1);
    }
  }

  /** Starts an operator with an administrator's permissions and short timings. */
  static OperatorFixture start(String... configuration) {
    return start(TestCluster.shared().namespace(), configuration);
  }

  static OperatorFixture start(TestNamespace jobs, String... configuration) {
    return new OperatorFixture(jobs, jobs.cluster().token(), TestTimings.SHORT, configuration);
  }

  static OperatorFixture start(OperatorTimings timings) {
    TestNamespace jobs = TestCluster.shared().namespace();
    return new OperatorFixture(jobs, jobs.cluster().token(), timings);
  }

  /** Starts an operator whose permissions can be revoked. */
  static OperatorFixture startWithRole() {
    TestNamespace jobs = TestCluster.shared().namespace();
    String token = jobs.account(ACCOUNT);
    jobs.grant(ACCOUNT, RULES.formatted("'*'"));
    jobs.awaitRight(ACCOUNT, "create", true);
    return new OperatorFixture(jobs, token, TestTimings.SHORT);
  }

  /** Revokes one verb on pods. */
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

  /** Runs a job's pods to success, and checks that the job never restarted. */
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
