package io.coxswain.cli.doctor;

import io.coxswain.framework.Framework;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.StartupChecks;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Says who serves each kind that other operators serve too, and finds two that serve one. */
record OptionalKindsCheck(ClusterReader cluster, Installation installation) {
  /** The image of the operator that usually serves each kind. */
  private static final Map<String, String> IMAGES =
      Map.of("MPIJob", "mpi-operator", "TrainJob", "trainer-controller-manager");

  private static final ResourceKind JOB_SET =
      new ResourceKind("jobset.x-k8s.io", "v1alpha2", "JobSet", "jobsets");
  private static final ResourceKind WORKLOAD =
      new ResourceKind("kueue.x-k8s.io", "v1beta2", "Workload", "workloads");
  private static final String WAY_OVER = "docs/migration.md gives the way over.";

  void run(Consumer<Finding> findings) {
    installation.options().frameworks().stream()
        .filter(Framework::isOptional)
        .forEach(each -> check(each, findings));
  }

  private void check(Framework framework, Consumer<Finding> findings) {
    ResourceKind kind = framework.kind();
    if (!installation.options().kinds().claims(framework, cluster.discovery(kind))) {
      findings.accept(whyUnserved(kind));
      return;
    }
    List<Deployment> rivals =
        Deployment.list(cluster, "").stream()
            .filter(
                each ->
                    each.isActive()
                        && each.runsImage(IMAGES.getOrDefault(kind.name(), kind.singular())))
            .toList();
    if (rivals.isEmpty()) {
      findings.accept(Finding.ok("No other operator was found for " + kind.name() + "."));
    }
    for (Deployment rival : rivals) {
      findings.accept(
          Finding.error(
              "Coxswain and the %s both serve %s.".formatted(rival, kind.name()),
              "Stop it: kubectl -n %s scale deployment %s --replicas=0. Or leave %s out of kinds."
                  .formatted(rival.namespace(), rival.name(), kind.name())));
    }
    if (!framework.referencedKinds().isEmpty()
        && cluster.serves(WORKLOAD)
        && !cluster.serves(JOB_SET)) {
      findings.accept(
          Finding.warning(
              "Kueue watches JobSets for its "
                  + kind.name()
                  + " integration, and their CRD is not installed.",
              "Install JobSet's CRD. Its controller is not needed."));
    }
  }

  private Finding whyUnserved(ResourceKind kind) {
    if (cluster.serves(kind)) {
      return Finding.note(
          "%s is left to another operator, since its CRD is not Coxswain's. %s"
              .formatted(kind.name(), WAY_OVER));
    }
    if (cluster.serves(new ResourceKind(kind.group(), "v1", kind.name(), kind.plural()))) {
      return Finding.note(
          "%s is not served, since its CRD has the old version v1 and Coxswain serves %s. %s"
              .formatted(kind.name(), kind.version(), WAY_OVER));
    }
    return Finding.ok(
        "%s is not installed. To serve it: %s"
            .formatted(kind.name(), StartupChecks.applyCrdOf(kind)));
  }
}
