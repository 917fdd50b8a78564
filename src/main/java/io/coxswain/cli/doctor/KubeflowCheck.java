package io.coxswain.cli.doctor;

import io.coxswain.text.Choices;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Checks that Kubeflow Training Operator cannot act on the jobs that Coxswain serves. */
record KubeflowCheck(ClusterReader cluster, Installation installation) {
  private static final String EXCLUSION_POLICY = "coxswain-exclude-kubeflow";

  void run(Consumer<Finding> findings) {
    List<Deployment> operators =
        Deployment.list(cluster, "").stream()
            .filter(
                each ->
                    each.hasPodLabel("control-plane", "kubeflow-training-operator")
                        || each.runsImage("training-operator"))
            .filter(Deployment::isActive)
            .toList();
    if (operators.isEmpty()) {
      findings.accept(Finding.ok("Kubeflow Training Operator is not running."));
    }
    operators.forEach(kubeflow -> check(kubeflow, findings));
  }

  private void check(Deployment kubeflow, Consumer<Finding> findings) {
    if (!sharesAKind(kubeflow)) {
      findings.accept(Finding.ok("The " + kubeflow + " serves none of Coxswain's kinds."));
      return;
    }
    List<String> flags = valuesOf("namespace", kubeflow);
    String only =
        flags.isEmpty()
            ? kubeflow.variables().getOrDefault("KUBEFLOW_NAMESPACE", "")
            : flags.get(flags.size() - 1);
    AdmissionPolicy policy = AdmissionPolicy.read(cluster, EXCLUSION_POLICY);
    List<String> excluded =
        policy.names(kubeflow.account().user()) ? policy.enforcedIn(cluster) : List.of();
    List<String> served = installation.servedNamespaces(cluster);
    List<String> shared =
        served.stream()
            .filter(name -> (only.isEmpty() || name.equals(only)) && !excluded.contains(name))
            .toList();
    findings.accept(
        shared.isEmpty()
            ? Finding.ok("The " + kubeflow + " can write in no namespace that Coxswain serves.")
            : conflict(kubeflow, shared));
    List<String> unserved = excluded.stream().filter(name -> !served.contains(name)).toList();
    if (!unserved.isEmpty() && installation.options().namespace().isEmpty()) {
      findings.accept(
          Finding.warning(
              "Neither operator serves " + MessageText.firstFew(unserved) + ".",
              "Finish moving each namespace, or move it back, as docs/migration.md says."));
    }
  }

  private Finding conflict(Deployment kubeflow, List<String> shared) {
    String text = "Coxswain and the %s %s the jobs in %s.";
    String where = MessageText.firstFew(shared);
    String remedy =
        "Stop it: kubectl -n %s scale deployment %s --replicas=0. Or set namespace-selector, and keep %s out with the policy in docs/migration.md."
            .formatted(kubeflow.namespace(), kubeflow.name(), kubeflow.account().user());
    return installation.isActive()
        ? Finding.error(text.formatted(kubeflow, "both serve", where), remedy)
        : Finding.warning(text.formatted(kubeflow, "would both serve", where), remedy);
  }

  private boolean sharesAKind(Deployment kubeflow) {
    List<String> schemes = valuesOf("enable-scheme", kubeflow);
    return installation.kinds(cluster).stream()
        .filter(kind -> kind.apiVersion().equals("kubeflow.org/v1"))
        .anyMatch(kind -> schemes.isEmpty() || Choices.match(kind.name(), schemes).isPresent());
  }

  /** A Go flag has one dash or two, and its value follows a space or an equals sign. */
  private static List<String> valuesOf(String flag, Deployment deployment) {
    return Pattern.compile("(?<!\\S)--?" + flag + "[= ](\\S*)")
        .matcher(String.join(" ", deployment.arguments()))
        .results()
        .map(found -> found.group(1))
        .toList();
  }
}
