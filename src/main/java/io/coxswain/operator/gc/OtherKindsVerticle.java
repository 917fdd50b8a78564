package io.coxswain.operator.gc;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.OperatorOptions;
import io.coxswain.operator.Scheduler;
import io.coxswain.operator.scope.SelectedNamespaces;
import io.coxswain.text.Choices;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an {@link OtherKindCollector} for each entry of {@code gc.kinds}, in the one replica that
 * holds that duty. A kind whose CRD or permissions are missing is logged and checked again, and
 * affects nothing else. The operator's event loop owns all state here.
 */
public final class OtherKindsVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(OtherKindsVerticle.class);

  private final ApiServerConnection server;
  private final OperatorContext operator;
  private final OperatorOptions options;
  private final SelectedNamespaces namespaces;
  private final BooleanSupplier leads;
  private final Map<CollectedKind, OtherKindCollector> running = new HashMap<>();
  private final Set<CollectedKind> beingChecked = new HashSet<>();
  private final Set<String> loggedProblems = new HashSet<>();

  public OtherKindsVerticle(
      ApiServerConnection server,
      OperatorContext operator,
      OperatorOptions options,
      SelectedNamespaces namespaces,
      BooleanSupplier leads) {
    this.server = server;
    this.operator = operator;
    this.options = options;
    this.namespaces = namespaces;
    this.leads = leads;
  }

  @Override
  public Future<?> start() {
    if (!options.collectedKinds().isEmpty()) {
      namespaces.onMove(moved -> running.values().forEach(each -> each.namespacesMoved(moved)));
      vertx.setPeriodic(operator.timings().crdPollInterval().toMillis(), unused -> tick());
    }
    return Future.succeededFuture();
  }

  @Override
  public Future<?> stop() {
    stopCollectors();
    return Future.succeededFuture();
  }

  private void tick() {
    if (!leads.getAsBoolean()) {
      stopCollectors();
      return;
    }
    for (CollectedKind entry : options.collectedKinds()) {
      if (!running.containsKey(entry) && beingChecked.add(entry)) {
        discover(entry)
            .compose(kind -> checkPermissions(entry).map(kind))
            .onSuccess(kind -> startCollector(entry, kind))
            .onFailure(cause -> logOnce(entry, cause))
            .onComplete(unused -> beingChecked.remove(entry));
      }
    }
  }

  private Future<ResourceKind> discover(CollectedKind entry) {
    ResourceKind wanted = entry.resource();
    String missing =
        "the cluster has no namespaced resource %s in %s"
            .formatted(wanted.plural(), wanted.apiVersion());
    return server
        .send(ApiRequest.get(ApiPaths.group(wanted)))
        .compose(
            response ->
                entry
                    .findIn(response.json())
                    .map(Future::succeededFuture)
                    .orElseGet(
                        () ->
                            Future.failedFuture(
                                response.ok() || response.notFound()
                                    ? missing
                                    : response.message())));
  }

  private Future<Void> checkPermissions(CollectedKind entry) {
    return RequiredPermission.missing(server, entry.permissions(options.namespace()))
        .compose(
            missing ->
                missing.isEmpty()
                    ? Future.succeededFuture()
                    : Future.failedFuture("this account may not " + Choices.anyOf(missing)));
  }

  private void startCollector(CollectedKind entry, ResourceKind kind) {
    if (!leads.getAsBoolean()) {
      return;
    }
    OtherKindCollector collector =
        new OtherKindCollector(
            operator,
            Scheduler.on(context),
            options.defaults().retention(),
            entry,
            kind,
            namespaces);
    running.put(entry, collector);
    collector.start(server, options.namespace());
    LOG.info("Collecting finished {}{}", kind.resource(), entry.dryRun() ? ", as a dry run" : "");
  }

  private void stopCollectors() {
    running.values().forEach(OtherKindCollector::stop);
    running.clear();
  }

  private void logOnce(CollectedKind entry, Throwable cause) {
    if (server.isReachable() && loggedProblems.add(entry.name() + " " + cause.getMessage())) {
      LOG.warn("Not collecting gc.kinds.{} yet: {}", entry.name(), cause.getMessage());
    }
  }
}
