package io.coxswain.operator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Checks that the cluster has the CRDs and grants the permissions that the operator needs. A check
 * fails with a {@link StartupException} if only an administrator can fix the problem. Any other
 * failure may be temporary.
 */
public final class StartupChecks {
  private static final String APPLY = "kubectl apply --server-side --force-conflicts -k ";

  private final ApiClient api;
  private final OperatorOptions options;
  private final OperatorPermissions permissions;

  StartupChecks(ApiClient api, OperatorOptions options) {
    this.api = api;
    this.options = options;
    this.permissions = new OperatorPermissions(options);
  }

  /** The command that installs or updates a kind's CRD. */
  public static String applyCrdOf(ResourceKind kind) {
    return APPLY + FrameworkRegistry.crdFolderOf(kind);
  }

  /**
   * Checks what all kinds need, and returns the kinds that can be served now. A fault with an
   * optional kind leaves the others to be served.
   */
  Future<List<Framework>> checkCluster() {
    return claimed(options.frameworks())
        .compose(
            frameworks -> {
              if (frameworks.isEmpty()) {
                List<ResourceKind> kinds =
                    options.frameworks().stream().map(Framework::kind).toList();
                throw new StartupException(
                    "the cluster has no CRD for %s. Install them: %s"
                        .formatted(
                            Choices.anyOf(kinds.stream().map(ResourceKind::name).toList()),
                            applyCrdOf(kinds.get(0))));
              }
              List<Framework> required =
                  frameworks.stream().filter(each -> !each.isOptional()).toList();
              return checkGroupCrd()
                  .compose(unused -> require(permissions.onJobs(required)))
                  .compose(
                      unused ->
                          require(
                              permissions.onNamespaces(),
                              "a ClusterRole, or leave namespace-selector out"))
                  .compose(unused -> Future.all(required.stream().map(this::checkCrd).toList()))
                  .compose(unused -> withoutFaultyOptionalKinds(frameworks));
            });
  }

  private Future<List<Framework>> withoutFaultyOptionalKinds(List<Framework> frameworks) {
    Map<Framework, Future<Void>> checks = new LinkedHashMap<>();
    frameworks.forEach(
        each -> checks.put(each, each.isOptional() ? checkKind(each) : Future.succeededFuture()));
    return Future.join(List.copyOf(checks.values()))
        .transform(
            all -> {
              List<Framework> sound =
                  frameworks.stream()
                      .filter(each -> requireNonNull(checks.get(each)).succeeded())
                      .toList();
              return sound.isEmpty()
                  ? Future.failedFuture(all.cause())
                  : Future.succeededFuture(sound);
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

  /** Checks an optional kind, or one that was installed after the start. */
  Future<Void> checkKind(Framework framework) {
    return require(permissions.onKind(framework)).compose(unused -> checkCrd(framework));
  }

  /** Returns those of the kinds whose CRDs are installed, and are not left to another operator. */
  Future<List<Framework>> claimed(List<Framework> frameworks) {
    Map<String, Future<JsonNode>> groups = new HashMap<>();
    Function<Framework, Future<JsonNode>> discoveryOf =
        each -> groups.computeIfAbsent(ApiPaths.group(each.kind()), this::discover);
    return Future.all(frameworks.stream().map(discoveryOf).toList())
        .map(
            unused ->
                frameworks.stream()
                    .filter(each -> options.kinds().claims(each, discoveryOf.apply(each).result()))
                    .toList());
  }

  /** Says why a kind is not {@link #claimed} although the cluster has a CRD of its name. */
  Future<Optional<String>> whyUnclaimed(Framework framework) {
    ResourceKind kind = framework.kind();
    if (!framework.isOptional()) {
      return Future.succeededFuture(Optional.empty());
    }
    ResourceKind v1 = new ResourceKind(kind.group(), "v1", kind.name(), kind.plural());
    Future<Boolean> isOld =
        framework.conversionFrom(v1.apiVersion()).isPresent()
            ? isInstalled(v1)
            : Future.succeededFuture(false);
    Future<Boolean> isForeign = isInstalled(kind);
    return Future.all(isOld, isForeign)
        .map(
            unused -> {
              if (isForeign.result()) {
                return Optional.of(
                    "its CRD is not Coxswain's, so another operator may be serving it."
                        + " docs/migration.md gives the way over");
              }
              return Optional.of(
                      "the installed CRD has the old version v1, and Coxswain serves only %s. docs/migration.md gives the way over"
                          .formatted(kind.version()))
                  .filter(text -> isOld.result());
            });
  }

  /** Returns whether a kind of child is installed, and this account may manage it. */
  Future<Boolean> mayManage(ChildKind child) {
    return isInstalled(child.kind())
        .compose(
            installed ->
                installed
                    ? RequiredPermission.missing(api, permissions.onChild(child)).map(List::isEmpty)
                    : Future.succeededFuture(false));
  }

  /**
   * Returns whether this account may watch a kind across the whole cluster. If it may not, the
   * operator does without the features that need the kind.
   */
  public Future<Boolean> mayWatch(ResourceKind kind) {
    return RequiredPermission.missing(api, RequiredPermission.to(kind, "", "list", "watch"))
        .map(List::isEmpty);
  }

  private Future<Boolean> isInstalled(ResourceKind kind) {
    return hasResource(kind, kind.plural());
  }

  private Future<Boolean> hasResource(ResourceKind kind, String name) {
    return discover(ApiPaths.group(kind))
        .map(discovery -> KindSelection.resourceIn(discovery, name).isObject());
  }

  /** Returns the discovery document of an API group's version, which has no resources if absent. */
  private Future<JsonNode> discover(String group) {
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
              return response.json();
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
    return isInstalled(kind)
        .compose(
            installed ->
                installed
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
    return hasResource(kind, kind.plural() + "/status")
        .compose(found -> found ? Future.succeededFuture() : Future.failedFuture(outdated(kind)));
  }

  private static StartupException outdated(ResourceKind kind) {
    return new StartupException(
        "the CRD %s is not this release's, and would drop what Coxswain records in status.coxswain. Update it: %s"
            .formatted(kind.resource(), applyCrdOf(kind)));
  }
}
