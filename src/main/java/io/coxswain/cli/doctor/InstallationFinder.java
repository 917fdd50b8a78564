package io.coxswain.cli.doctor;

import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.config.DeployedConfiguration;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.operator.OperatorOptions;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Finds Coxswain's Deployments, and reads the configuration that each runs with.
 *
 * @param namespace where to look, or empty for everywhere
 * @param options if present, it is used in place of a Deployment's configuration
 * @param account if present, it is used in place of a Deployment's account
 */
record InstallationFinder(
    ClusterReader cluster,
    String namespace,
    Optional<OperatorOptions> options,
    Optional<ServiceAccount> account) {
  private static final String SUBJECT = "operator";

  /**
   * If no Deployment can be read, this returns one installation from the options or the defaults.
   */
  List<Installation> find(Report report) {
    List<Installation> found = new ArrayList<>();
    report.check(
        SUBJECT,
        findings -> {
          List<Deployment> deployments =
              Deployment.list(cluster, namespace).stream()
                  .filter(each -> each.hasPodLabel("app.kubernetes.io/name", "coxswain"))
                  .toList();
          if (deployments.isEmpty()) {
            findings.accept(
                Finding.warning(
                    "Coxswain has no Deployment in "
                        + (namespace.isEmpty() ? "this cluster." : namespace + "."),
                    "Install it as docs/install.md says. To check for a planned install, pass"
                        + " --config and --service-account."));
          }
          deployments.forEach(each -> report.check(SUBJECT, unused -> read(each, found, findings)));
        });
    if (found.isEmpty()) {
      OperatorOptions assumed =
          options.orElseGet(() -> Configuration.of(null, Map.of(), Map.of()).operator());
      found.add(new Installation(Optional.empty(), assumed, account));
      report.add(
          SUBJECT,
          Finding.note(
              "The checks below assume that Coxswain serves " + assumed.describeScope() + "."));
    }
    return found;
  }

  private void read(Deployment deployment, List<Installation> found, Consumer<Finding> findings) {
    Installation installation;
    try {
      installation =
          new Installation(
              Optional.of(deployment),
              options.orElseGet(() -> optionsOf(deployment)),
              Optional.of(account.orElseGet(deployment::account)));
    } catch (IllegalArgumentException e) {
      findings.accept(
          Finding.error(
              "The configuration of the %s is not valid: %s".formatted(deployment, e.getMessage()),
              "Correct it, or run the doctor of the release that is installed."));
      return;
    }
    found.add(installation);
    findings.accept(readiness(deployment, installation.options()));
    String selector = installation.options().namespaceSelector();
    if (!selector.isEmpty()) {
      List<String> served = installation.servedNamespaces(cluster);
      findings.accept(
          served.isEmpty()
              ? Finding.warning(
                  "No namespace matches " + selector + ", so no job is served.",
                  "Label a namespace, as docs/migration.md says.")
              : Finding.ok(
                  "These namespaces match %s: %s."
                      .formatted(selector, MessageText.firstFew(served))));
    }
  }

  private OperatorOptions optionsOf(Deployment deployment) {
    String path = DeployedConfiguration.fileOf(deployment.variables(), deployment.arguments());
    TextFile file =
        path.isEmpty()
            ? new TextFile("", "")
            : deployment
                .file(cluster, path)
                .orElseThrow(
                    () ->
                        new UnreadableException(
                            "No ConfigMap supplies the file %s of the %s."
                                .formatted(MessageText.quote(path), deployment),
                            "Pass a copy of that file with --config."));
    return DeployedConfiguration.read(file, deployment.variables(), deployment.arguments());
  }

  private static Finding readiness(Deployment deployment, OperatorOptions served) {
    String text =
        "The %s has %d of %d replicas ready, for %s."
            .formatted(
                deployment,
                deployment.readyReplicas(),
                deployment.wantedReplicas(),
                served.describeScope());
    String kubectl = "kubectl -n " + deployment.namespace();
    if (deployment.wantedReplicas() == 0) {
      return Finding.warning(
          text,
          "Start it: %s scale deployment %s --replicas=2".formatted(kubectl, deployment.name()));
    }
    if (deployment.readyReplicas() >= deployment.wantedReplicas()) {
      return Finding.ok(text);
    }
    String remedy =
        "See why: %1$s describe pods -l app.kubernetes.io/name=coxswain; %1$s logs deployment/%2$s"
            .formatted(kubectl, deployment.name());
    return deployment.readyReplicas() == 0
        ? Finding.error(text, remedy)
        : Finding.warning(text, remedy);
  }
}
