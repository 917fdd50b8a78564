package io.coxswain.operator;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.coxswain.framework.Framework;
import io.coxswain.job.ChildKind;
import io.coxswain.job.JobId;
import io.coxswain.job.Json;
import io.coxswain.job.Kind;
import io.coxswain.job.Ledger;
import io.coxswain.job.Words;
import io.coxswain.kube.Api;
import io.coxswain.kube.Permission;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.StartupException;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds out whether a cluster is fit to be served. A {@link StartupException} is a fault that only
 * an administrator can mend. Any other failure may pass.
 */
final class Preflight {
  private static final String APPLY_CRDS =
      "kubectl apply --server-side --force-conflicts -k k8s/crds";

  private final Api api;
  private final Options options;

  Preflight(Api api, Options options) {
    this.api = api;
    this.options = options;
  }

  /** Checks what every kind needs, and returns the kinds that can be served now. */
  Future<List<Framework>> check(List<Permission> alsoNeeded) {
    return installed(options.frameworks())
        .compose(
            frameworks -> {
              if (frameworks.isEmpty()) {
                throw new StartupException(
                    "the cluster has no CRD for %s. Install them: %s"
                        .formatted(
                            Words.anyOf(
                                options.frameworks().stream()
                                    .map(each -> each.kind().name())
                                    .toList()),
                            APPLY_CRDS));
              }
              Stream<Permission> ofKinds =
                  frameworks.stream().flatMap(framework -> permissionsFor(framework).stream());
              return checkGroupCrd()
                  .compose(
                      unused ->
                          require(
                              Stream.of(commonPermissions(), ofKinds, alsoNeeded.stream())
                                  .flatMap(Function.identity())
                                  .toList()))
                  .compose(unused -> Future.all(frameworks.stream().map(this::checkCrd).toList()))
                  .map(frameworks);
            });
  }

  /** The Leases may be in a namespace of their own, so the remedy differs. */
  Future<Void> checkLeases() {
    return require(
        options.leases().permissions(),
        "a Role in the namespace " + options.leases().namespace() + ", or set lease-namespace");
  }

  /** Checks a kind that was installed after the start. */
  Future<Void> check(Framework framework) {
    return require(permissionsFor(framework)).compose(unused -> checkCrd(framework));
  }

  Future<List<Framework>> installed(List<Framework> frameworks) {
    List<Future<Set<String>>> groups =
        frameworks.stream()
            .map(each -> Resources.group(each.kind()))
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
                                            .contains(Resources.collection(each.kind(), ""))))
                    .toList());
  }

  /** Whether a kind that is not in any namespace may be watched. Without, we serve what we can. */
  Future<Boolean> mayWatch(Kind kind) {
    return Permission.missing(api, Permission.to(kind, "", "list", "watch")).map(List::isEmpty);
  }

  private Future<Set<String>> resourcesAt(String group) {
    return api.send(Request.get(group))
        .map(
            reply -> {
              if (reply.code() == 401 || reply.code() == 403) {
                throw new StartupException(
                    "the API server does not accept the credentials ("
                        + reply.words()
                        + "). Check them with kubectl auth whoami");
              }
              if (!reply.ok() && !reply.notFound()) {
                throw new IllegalStateException(reply.words());
              }
              return reply
                  .json()
                  .path("resources")
                  .valueStream()
                  .map(resource -> group + "/" + Json.text(resource, "name"))
                  .collect(toSet());
            });
  }

  private Future<Void> checkGroupCrd() {
    Kind kind = options.groupKind().map(ChildKind::kind).orElse(null);
    if (kind == null) {
      return Future.succeededFuture();
    }
    String remedy =
        "gang-scheduler-name is %s, but the cluster has no CRD %s. Install that scheduler, or leave"
            + " the setting out";
    return resourcesAt(Resources.group(kind))
        .compose(
            resources ->
                resources.contains(Resources.collection(kind, ""))
                    ? Future.succeededFuture()
                    : Future.failedFuture(
                        new StartupException(
                            remedy.formatted(
                                options.defaults().gangScheduler(), kind.resource()))));
  }

  private Stream<Permission> commonPermissions() {
    String namespace = options.namespace();
    List<Permission> needed = new ArrayList<>();
    for (ChildKind child : options.childKinds()) {
      needed.addAll(
          Permission.to(
              child.kind(), namespace, "get", "list", "watch", "create", "patch", "delete"));
    }
    needed.add(new Permission("get", ChildKind.POD.kind(), "log", namespace));
    needed.addAll(Permission.to(Resources.EVENT, namespace, "create", "list"));
    if (namespace.isEmpty()) {
      needed.addAll(Permission.to(Resources.NODE, "", "list", "watch"));
      options
          .groupKind()
          .ifPresent(
              unused ->
                  needed.addAll(Permission.to(Resources.PRIORITY_CLASS, "", "list", "watch")));
    }
    return needed.stream();
  }

  private List<Permission> permissionsFor(Framework framework) {
    List<Permission> needed =
        new ArrayList<>(
            Permission.to(framework.kind(), options.namespace(), "list", "watch", "delete"));
    needed.add(new Permission("update", framework.kind(), "status", options.namespace()));
    return needed;
  }

  private Future<Void> require(List<Permission> needed) {
    return require(
        needed,
        options.namespace().isEmpty()
            ? "a ClusterRole, or serve one namespace with --namespace"
            : "a Role in the namespace " + options.namespace());
  }

  private Future<Void> require(List<Permission> needed, String scope) {
    return Permission.missing(api, needed)
        .map(
            missing -> {
              if (!missing.isEmpty()) {
                throw new StartupException(
                    "this account may not %s. Grant that in %s"
                        .formatted(
                            missing.stream().map(Permission::toString).collect(joining(", ")),
                            scope));
              }
              return missing;
            })
        .mapEmpty();
  }

  /**
   * Offers a status with every field of ours for a job that does not exist. The server objects to
   * unknown fields before it looks for the job, and we need no right to read CRDs.
   */
  private Future<Void> checkCrd(Framework framework) {
    JobId nobody =
        new JobId(
            framework.kind(),
            options.namespace().isEmpty() ? "default" : options.namespace(),
            "coxswain-crd-check",
            "");
    return api.send(
            StatusWriter.request(
                nobody,
                1,
                () -> Json.object().set("coxswain", Skeleton.of(Ledger.class)),
                "&dryRun=All"))
        .compose(
            reply -> {
              if (reply.code() == 400) {
                throw outdated(framework.kind());
              }
              return reply.notFound() || reply.conflict()
                  ? checkHasStatus(framework.kind())
                  : Future.failedFuture(reply.words());
            });
  }

  /** A CRD without the subresource gives the same 404 as a job that does not exist. */
  private Future<Void> checkHasStatus(Kind kind) {
    return resourcesAt(Resources.group(kind))
        .compose(
            resources ->
                resources.contains(Resources.collection(kind, "") + "/status")
                    ? Future.succeededFuture()
                    : Future.failedFuture(outdated(kind)));
  }

  private static StartupException outdated(Kind kind) {
    return new StartupException(
        "the CRD %s is not this release's, and would drop what Coxswain records in status.coxswain. Update it: %s"
            .formatted(kind.resource(), APPLY_CRDS));
  }
}
