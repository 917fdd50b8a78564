package io.coxswain.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.JobSelection;
import io.coxswain.history.store.Visibility;
import io.coxswain.http.auth.Caller;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import io.coxswain.view.JobScope;
import io.coxswain.view.history.HistoryParameters;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which recorded jobs a caller may see. A right in a namespace covers only the jobs that
 * were created since the namespace was, because older ones belong to an earlier namespace of that
 * name. A right in all namespaces covers every job. The operator's event loop owns it.
 */
final class HistoryAccess {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryAccess.class);
  private static final FieldFilter CREATION_TIMES =
      FieldFilter.of("items.metadata.name", "items.metadata.creationTimestamp");

  private final HttpBackend backend;
  private final VertxAsyncCache<String, Map<String, Instant>> namespaces =
      new VertxAsyncCache<>(256, Duration.ofSeconds(1), System::nanoTime);
  private boolean failing;

  HistoryAccess(HttpBackend backend) {
    this.backend = backend;
  }

  /** Runs a query for a caller. It fails with 404 if there is no history. */
  <T> Future<T> read(Caller caller, Function<HistoryStore, T> query) {
    return backend
        .history()
        .map(history -> history.read(caller.name(), query))
        .orElseGet(
            () -> Future.failedFuture(new HttpProblem(404, HistoryParameters.NOT_CONFIGURED)));
  }

  /**
   * Selects the jobs that match the parameters and that the caller may list.
   *
   * @param lastOutcome the feed's position, if no namespace that existed by then may be overlooked
   */
  Future<JobSelection> select(Caller caller, HistoryParameters parameters, long lastOutcome) {
    List<JobScope> clusterWide =
        parameters.kinds().stream().map(kind -> new JobScope(kind, "")).toList();
    return caller
        .mayListIn(clusterWide)
        .compose(
            allowed -> {
              if (clusterWide.stream().allMatch(allowed)) {
                return Future.succeededFuture(parameters.selection(null));
              }
              Set<String> everywhere =
                  clusterWide.stream()
                      .filter(allowed)
                      .map(scope -> scope.kind().name())
                      .collect(toSet());
              List<ResourceKind> others =
                  clusterWide.stream().filter(allowed.negate()).map(JobScope::kind).toList();
              return grantsOf(caller, parameters.filter().namespace(), others, lastOutcome)
                  .map(grants -> parameters.selection(new Visibility(everywhere, grants)));
            });
  }

  /**
   * Completes with whether a job was created in the namespace that has its namespace's name now.
   */
  Future<Boolean> isOfPresentNamespace(String namespace, Instant jobCreated) {
    return creationTimes(namespace, 0)
        .map(times -> !jobCreated.isBefore(times.getOrDefault(namespace, Instant.MAX)));
  }

  private Future<List<Visibility.Grant>> grantsOf(
      Caller caller, String namespace, List<ResourceKind> kinds, long lastOutcome) {
    Future<List<JobScope>> candidates =
        namespace.isEmpty()
            ? read(caller, HistoryStore::scopes)
                .map(
                    recorded ->
                        recorded.stream()
                            .flatMap(
                                scope ->
                                    kinds.stream()
                                        .filter(kind -> kind.name().equals(scope.kind()))
                                        .map(kind -> new JobScope(kind, scope.namespace())))
                            .toList())
            : Future.succeededFuture(
                kinds.stream().map(kind -> new JobScope(kind, namespace)).toList());
    return candidates.compose(
        scopes ->
            creationTimes(namespace, lastOutcome)
                .compose(created -> grantsAmong(caller, scopes, created)));
  }

  private static Future<List<Visibility.Grant>> grantsAmong(
      Caller caller, List<JobScope> scopes, Map<String, Instant> created) {
    List<JobScope> existing =
        scopes.stream().filter(scope -> created.containsKey(scope.namespace())).toList();
    return caller
        .mayListIn(existing)
        .map(
            allowed ->
                existing.stream()
                    .filter(allowed)
                    .map(
                        scope ->
                            new Visibility.Grant(
                                scope.namespace(),
                                scope.kind().name(),
                                requireNonNull(created.get(scope.namespace()))))
                    .toList());
  }

  /** Lists one namespace, or all. The operator may list namespaces, but not get them. */
  private Future<Map<String, Instant>> creationTimes(String namespace, long lastOutcome) {
    String path =
        ApiPaths.collection(ApiPaths.NAMESPACE, "")
            + (namespace.isEmpty()
                ? ""
                : "?fieldSelector=" + ApiPaths.encode("metadata.name=" + namespace));
    return namespaces.get(
        namespace + "@" + lastOutcome,
        () ->
            backend.api().send(ApiRequest.get(path).metadataListOnly()).map(this::creationTimesIn));
  }

  private Map<String, Instant> creationTimesIn(ApiResponse response) {
    if (!response.ok() && !failing) {
      LOG.warn(
          "Refusing the history to callers with rights in single namespaces: {}",
          response.message());
    }
    failing = !response.ok();
    if (failing) {
      throw new HttpProblem(
          503,
          "The operator cannot check your access, because it cannot list namespaces. Its log has"
              + " the cause.");
    }
    return response
        .json(CREATION_TIMES)
        .path("items")
        .valueStream()
        .collect(
            Collectors.toMap(
                ApiPaths::nameOf,
                each ->
                    requireNonNullElse(
                        Json.time(each.path("metadata"), "creationTimestamp"), Instant.MAX)));
  }
}
