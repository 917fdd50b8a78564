package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.JobKey;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.TestNamespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Launches operator processes that serve one namespace, and reads their Leases. */
public final class OperatorProcesses implements AutoCloseable {
  private final TestNamespace namespace;
  private final List<CoxswainProcess> started = new ArrayList<>();

  public OperatorProcesses(TestNamespace namespace) {
    this.namespace = namespace;
  }

  /** Starts a replica, and does not wait for it. */
  public CoxswainProcess launch() {
    return launch(OperatorTimings.DEFAULT, namespace.cluster().kubeconfig());
  }

  CoxswainProcess launchWith(String... flags) {
    return launch(OperatorTimings.DEFAULT, namespace.cluster().kubeconfig(), flags);
  }

  CoxswainProcess launch(OperatorTimings timings, Path kubeconfig, String... flags) {
    CoxswainProcess process =
        CoxswainProcess.launch(
            timings,
            Map.of("KUBECONFIG", kubeconfig.toString()),
            Stream.concat(Stream.of("run", "--namespace=" + namespace.name()), Stream.of(flags))
                .toArray(String[]::new));
    started.add(process);
    return process;
  }

  /**
   * Waits until exactly these replicas have Leases, and every shard, the autoscaler's too, has one
   * claim.
   */
  public void awaitSharing(CoxswainProcess... replicas) {
    eventually(
        () -> {
          List<ReplicaLease> leases = leases();
          assertThat(leases).hasSize(replicas.length).allMatch(lease -> !lease.claims().isEmpty());
          assertThat(replicas).allMatch(replica -> leases.stream().anyMatch(heldBy(replica)));
          assertThat(
                  leases.stream()
                      .flatMap(
                          lease ->
                              lease.claims().keySet().stream()
                                  .flatMap(Shard::allOf)
                                  .filter(lease::claims)))
              .doesNotHaveDuplicates()
              .contains(Shard.AUTOSCALER)
              .hasSize(FrameworkRegistry.ALL.size() * Shard.COUNT + 1);
        });
  }

  public boolean hasLease(CoxswainProcess replica) {
    return leases().stream().anyMatch(heldBy(replica));
  }

  /** Returns the name of a TFJob that this replica would own. */
  public String jobOf(CoxswainProcess replica, String prefix) {
    ReplicaLease lease = leases().stream().filter(heldBy(replica)).findAny().orElseThrow();
    return IntStream.range(0, 10_000)
        .mapToObj(number -> prefix + "-" + number)
        .filter(name -> lease.claims(Shard.of(new JobKey("tfjob", namespace.name(), name))))
        .findFirst()
        .orElseThrow();
  }

  List<String> logs() {
    return started.stream().map(CoxswainProcess::log).toList();
  }

  @Override
  public void close() {
    started.forEach(CoxswainProcess::close);
  }

  private List<ReplicaLease> leases() {
    return namespace.list(namespace.leases()).values().stream().map(ReplicaLease::read).toList();
  }

  private static Predicate<ReplicaLease> heldBy(CoxswainProcess replica) {
    return lease -> lease.holder().endsWith("_" + replica.pid());
  }
}
