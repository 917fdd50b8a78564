package io.coxswain.cli.doctor;

import static java.util.stream.Collectors.joining;

import io.coxswain.framework.Framework;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.FailureLog;
import io.coxswain.operator.OperatorPermissions;
import io.coxswain.operator.gc.CollectedKind;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Checks the rights of the operator's service account, and those of the caller. */
record RightsCheck(ClusterReader cluster, Installation installation) {
  private static final ResourceKind TOKEN_REVIEW =
      new ResourceKind("authentication.k8s.io", "v1", "TokenReview", "tokenreviews");
  private static final ResourceKind ACCESS_REVIEW =
      new ResourceKind("authorization.k8s.io", "v1", "SubjectAccessReview", "subjectaccessreviews");

  /** Permissions that the operator starts without, and what is lost then. */
  private record Feature(String loss, List<RequiredPermission> permissions) {}

  void run(Consumer<Finding> findings) {
    List<Framework> kinds =
        installation.frameworks(cluster).stream()
            .filter(each -> cluster.serves(each.kind()))
            .toList();
    List<RequiredPermission> required =
        new OperatorPermissions(installation.options())
            .required(kinds.stream().filter(each -> !each.isOptional()).toList());
    findings.accept(checkCaller(required));
    installation.account().ifPresent(account -> checkAccount(account, required, kinds, findings));
  }

  /** The caller's rights matter only to an operator that is run with the same kubeconfig. */
  private Finding checkCaller(List<RequiredPermission> required) {
    List<RequiredPermission> missing = cluster.missing(required);
    if (missing.isEmpty()) {
      return Finding.ok("This kubeconfig has the rights that coxswain run needs.");
    }
    String text =
        "With this kubeconfig, coxswain run may not "
            + MessageText.firstFew(missing.stream().map(RequiredPermission::toString).toList())
            + ".";
    return installation.account().isPresent()
        ? Finding.note(text)
        : Finding.warning(
            text, "Grant that, or name the operator's account with --service-account.");
  }

  private void checkAccount(
      ServiceAccount account,
      List<RequiredPermission> required,
      List<Framework> kinds,
      Consumer<Finding> findings) {
    List<RequiredPermission> missing = cluster.missing(required, account);
    findings.accept(
        missing.isEmpty()
            ? Finding.ok("Coxswain can start with the rights of " + account + ".")
            : Finding.error(
                "Coxswain cannot start, because %s may not %s.".formatted(account, list(missing)),
                remedy(missing)));
    for (Feature feature : features(kinds)) {
      List<RequiredPermission> lacking = cluster.missing(feature.permissions(), account);
      if (!lacking.isEmpty()) {
        findings.accept(
            Finding.warning(
                "%s, because %s may not %s.".formatted(feature.loss(), account, list(lacking)),
                remedy(lacking)));
      }
    }
  }

  private List<Feature> features(List<Framework> kinds) {
    String namespace = installation.options().namespace();
    List<Feature> features = new ArrayList<>();
    features.add(
        new Feature(
            "The logs of failed containers are not kept",
            RequiredPermission.to(FailureLog.KIND, namespace, "get", "create", "update")));
    features.add(
        new Feature(
            "No pod can be created if the cluster enforces permissions on owner references",
            kinds.stream()
                .map(each -> new RequiredPermission("update", each.kind(), "finalizers", namespace))
                .toList()));
    for (Framework kind : kinds) {
      if (kind.isOptional()) {
        features.add(
            new Feature(
                kind.kind().name() + " is not served",
                new OperatorPermissions(installation.options()).onKind(kind)));
      }
      for (Framework.ReferencedKind referenced : kind.referencedKinds()) {
        features.add(
            new Feature(
                "A job that refers to a %s waits".formatted(referenced.kind().name()),
                RequiredPermission.to(
                    referenced.kind(), referenced.namespaced() ? namespace : "", "get")));
      }
    }
    // An install for one namespace is meant to have no cluster-wide rights.
    if (namespace.isEmpty()) {
      features.add(
          new Feature(
              "The HTTP API cannot check its callers",
              Stream.of(TOKEN_REVIEW, ACCESS_REVIEW)
                  .map(kind -> new RequiredPermission("create", kind, "", ""))
                  .toList()));
    }
    for (CollectedKind kind : installation.options().collectedKinds()) {
      features.add(
          new Feature(
              "Nothing is collected for gc.kinds." + kind.name(), kind.permissions(namespace)));
    }
    return features;
  }

  private static String list(List<RequiredPermission> permissions) {
    return permissions.stream().map(RequiredPermission::toString).collect(joining(", "));
  }

  private static String remedy(List<RequiredPermission> missing) {
    return missing.stream()
        .map(each -> each.namespace().isEmpty() ? "a ClusterRole" : "a Role in " + each.namespace())
        .distinct()
        .collect(
            joining(
                " and ", "Apply this release's manifests or chart again, or grant that in ", "."));
  }
}
