package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.JobKey;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.TestNamespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Operator processes that serve one namespace, and what their Leases say. */
public final class OperatorProcesses implements AutoCloseable {
  private final TestNamespace namespace;
  private final List<CoxswainProcess> started = new ArrayList<>();

  public OperatorProcesses(TestNamespace namespace) {
    this.namespace = namespace;
  }

  /** Does not wait. */
  public CoxswainProcess launch() {
    return launch(namespace.cluster().kubeconfig());
  }

  CoxswainProcess launch(Path kubeconfig) {
    CoxswainProcess process =
        CoxswainProcess.launch(kubeconfig, "run", "--namespace=" + namespace.name());
    started.add(process);
    return process;
  }

  /** Waits until just these have Leases, and each shard, the autoscaler too, is claimed by one. */
  public void awaitSharing(CoxswainProcess... members) {
    eventually(
        () -> {
          List<ReplicaLease> leases = leases();
          assertThat(leases).hasSize(members.length).allMatch(lease -> !lease.claims().isEmpty());
          assertThat(members).allMatch(member -> leases.stream().anyMatch(of(member)));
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

  public boolean hasLease(CoxswainProcess member) {
    return leases().stream().anyMatch(of(member));
  }

  /** A name for a TFJob that this process would own. */
  public String jobOf(CoxswainProcess member, String prefix) {
    ReplicaLease lease = leases().stream().filter(of(member)).findAny().orElseThrow();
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

  private static Predicate<ReplicaLease> of(CoxswainProcess member) {
    return lease -> lease.holder().endsWith("_" + member.pid());
  }
}
