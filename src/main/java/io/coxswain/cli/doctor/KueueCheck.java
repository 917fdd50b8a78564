package io.coxswain.cli.doctor;

import io.coxswain.cli.config.DeployedConfiguration;
import io.coxswain.cli.manifest.BadFileException;
import io.coxswain.cli.manifest.DocumentReader;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Checks that Kueue, if it is installed, has an integration turned on for each kind that is served.
 */
record KueueCheck(ClusterReader cluster, Installation installation) {
  private static final String GROUP = "kueue.x-k8s.io";
  private static final String BY_HAND =
      "Check integrations.frameworks in its configuration, as docs/kueue.md says.";

  void run(Consumer<Finding> findings) {
    JsonNode groups = cluster.get("/apis", "the API groups").path("groups");
    if (groups.valueStream().noneMatch(group -> Json.text(group, "name").equals(GROUP))) {
      findings.accept(Finding.ok("Kueue is not installed."));
      return;
    }
    List<Deployment> managers =
        Deployment.list(cluster, "").stream().filter(each -> each.runsImage("kueue")).toList();
    if (managers.isEmpty()) {
      findings.accept(
          Finding.unknown(
              "Kueue's CRDs are installed, but no Deployment runs an image named kueue.", BY_HAND));
    }
    managers.stream().map(this::check).forEach(findings);
  }

  private Finding check(Deployment kueue) {
    TextFile file =
        kueue
            .file(cluster, DeployedConfiguration.fileOf(Map.of(), kueue.arguments()))
            .orElseThrow(
                () ->
                    new UnreadableException(
                        "No ConfigMap supplies the configuration of the " + kueue + ".", BY_HAND));
    List<String> enabled = integrationsIn(file);
    List<String> disabled =
        installation.kinds(cluster).stream()
            .filter(kind -> kind.group().endsWith("kubeflow.org") && cluster.serves(kind))
            .map(kind -> kind.group() + "/" + kind.singular())
            .filter(integration -> !enabled.contains(integration))
            .toList();
    return disabled.isEmpty()
        ? Finding.ok(
            "The " + kueue + " has an integration for each kubeflow.org kind that is served.")
        : Finding.warning(
            "Kueue ignores these kinds, so their jobs bypass its queues or stay suspended: "
                + String.join(", ", disabled)
                + ".",
            "Add them to integrations.frameworks in %s, and then: kubectl -n %s rollout restart deployment/%s"
                .formatted(file.name(), kueue.namespace(), kueue.name()));
  }

  private static List<String> integrationsIn(TextFile file) {
    try {
      return DocumentReader.verbatim(file).stream()
          .flatMap(document -> document.root().at("/integrations/frameworks").valueStream())
          .map(name -> name.asString(""))
          .toList();
    } catch (BadFileException e) {
      throw new UnreadableException(
          "Cannot parse Kueue's configuration: " + e.getMessage(), BY_HAND);
    }
  }
}
