package io.coxswain.operator;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.coxswain.framework.Framework;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.operator.reconcile.StatusWriter;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;

/**
 * Checks that the cluster has the CRDs and grants the permissions that the operator needs. A check
 * fails with a {@link StartupException} if only an administrator can fix the problem. Any other
 * failure may be temporary.
 */
public final class StartupChecks {
  public static final String APPLY_CRDS =
      "kubectl apply --server-side --force-conflicts -k k8s/crds";

  private final ApiClient api;
  private final OperatorOptions options;
  private final OperatorPermissions permissions;

  StartupChecks(ApiClient api, OperatorOptions options) {
    this.api = api;
    this.options = options;
    this.permissions = new OperatorPermissions(options);
  }

  /** Checks what all kinds need, and returns the kinds that can be served now. */
  Future<List<Framework>> checkCluster() {
    return installed(options.frameworks())
        .compose(
            frameworks -> {
              if (frameworks.isEmpty()) {
                throw new StartupException(
                    "the cluster has no CRD for %s. Install them: %s"
                        .formatted(
                            Choices.anyOf(
                                options.frameworks().stream()
                                    .map(each -> each.kind().name())
                                    .toList()),
                            APPLY_CRDS));
              }
              return checkGroupCrd()
                  .compose(unused -> require(permissions.onJobs(frameworks)))
                  .compose(
                      unused ->
                          require(
                              permissions.onNamespaces(),
                              "a ClusterRole, or leave namespace-selector out"))
                  .compose(unused -> Future.all(frameworks.stream().map(this::checkCrd).toList()))
                  .map(frameworks);
            });
  }

  /**
   * Checks the permissions on Leases. They may be in a namespace of their own, so the message gives
   * another remedy.
   */
  Future<Void> checkLeases() {
    return require(
        options.leases().permissions(),
        "a Role in the namespace " + options.leases().namespace() + ", or set lease-namespace");
  }

  /** Checks a kind that was installed after the start. */
  Future<Void> checkKind(Framework framework) {
    return require(permissions.onKind(framework)).compose(unused -> checkCrd(framework));
  }

  /** Returns those of the kinds whose CRDs are installed. */
  Future<List<Framework>> installed(List<Framework> frameworks) {
    List<Future<Set<String>>> groups =
        frameworks.stream()
            .map(each -> ApiPaths.group(each.kind()))
            .distinct()
            .map(this::resourcesAt)
            .toList();
    return Future.all(groups)
        .map(
            unused ->
                frameworks.stream()
                    .filter(
                        each ->
                            groups.stream()
                                .anyMatch(
                                    group ->
                                        group
                                            .result()
                                            .contains(ApiPaths.collection(each.kind(), ""))))
                    .toList());
  }

  /**
   * Returns whether this account may watch a kind across the whole cluster. If it may not, the
   * operator does without the features that need the kind.
   */
  public Future<Boolean> mayWatch(ResourceKind kind) {
    return RequiredPermission.missing(api, RequiredPermission.to(kind, "", "list", "watch"))
        .map(List::isEmpty);
  }

  /** Returns the paths of the resources that discovery lists for an API group. */
  private Future<Set<String>> resourcesAt(String group) {
    return api.send(ApiRequest.get(group))
        .map(
            response -> {
              if (response.code() == 401 || response.code() == 403) {
                throw new StartupException(
                    "the API server does not accept the credentials ("
                        + response.message()
                        + "). Check them with kubectl auth whoami");
              }
              if (!response.ok() && !response.notFound()) {
                throw new IllegalStateException(response.message());
              }
              return response
                  .json()
                  .path("resources")
                  .valueStream()
                  .map(resource -> group + "/" + Json.text(resource, "name"))
                  .collect(toSet());
            });
  }

  private Future<Void> checkGroupCrd() {
    ResourceKind kind = options.groupKind().map(ChildKind::kind).orElse(null);
    if (kind == null) {
      return Future.succeededFuture();
    }
    String remedy =
        "gang-scheduler-name is %s, but the cluster has no CRD %s. Install that scheduler, or leave"
            + " the setting out";
    return resourcesAt(ApiPaths.group(kind))
        .compose(
            resources ->
                resources.contains(ApiPaths.collection(kind, ""))
                    ? Future.succeededFuture()
                    : Future.failedFuture(
                        new StartupException(
                            remedy.formatted(
                                options.defaults().gangScheduler(), kind.resource()))));
  }

  private Future<Void> require(List<RequiredPermission> needed) {
    return require(
        needed,
        options.namespace().isEmpty()
            ? "a ClusterRole, or serve one namespace with --namespace"
            : "a Role in the namespace " + options.namespace());
  }

  private Future<Void> require(List<RequiredPermission> needed, String scope) {
    return RequiredPermission.missing(api, needed)
        .map(
            missing -> {
              if (!missing.isEmpty()) {
                throw new StartupException(
                    "this account may not %s. Grant that in %s"
                        .formatted(
                            missing.stream()
                                .map(RequiredPermission::toString)
                                .collect(joining(", ")),
                            scope));
              }
              return missing;
            })
        .mapEmpty();
  }

  /**
   * Checks that a CRD has all our status fields, by sending them in a dry run for a job that does
   * not exist. The server rejects unknown fields before it looks for the job, so this needs no
   * permission to read CRDs.
   */
  private Future<Void> checkCrd(Framework framework) {
    JobId missingJob =
        new JobId(
            framework.kind(),
            options.namespace().isEmpty() ? "default" : options.namespace(),
            "coxswain-crd-check",
            "");
    return api.send(
            StatusWriter.request(
                missingJob,
                1,
                () -> Json.object().set("coxswain", CrdProbeJson.of(RecoveryStatus.class)),
                "&dryRun=All"))
        .compose(
            response -> {
              if (response.code() == 400) {
                throw outdated(framework.kind());
              }
              return response.notFound() || response.conflict()
                  ? checkHasStatus(framework.kind())
                  : Future.failedFuture(response.message());
            });
  }

  /**
   * Looks for the status subresource, since a CRD without it gives the same 404 as a missing job.
   */
  private Future<Void> checkHasStatus(ResourceKind kind) {
    return resourcesAt(ApiPaths.group(kind))
        .compose(
            resources ->
                resources.contains(ApiPaths.collection(kind, "") + "/status")
                    ? Future.succeededFuture()
                    : Future.failedFuture(outdated(kind)));
  }

  private static StartupException outdated(ResourceKind kind) {
    return new StartupException(
        "the CRD %s is not this release's, and would drop what Coxswain records in status.coxswain. Update it: %s"
            .formatted(kind.resource(), APPLY_CRDS));
  }
}
