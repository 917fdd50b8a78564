package io.coxswain.operator;

import io.coxswain.cache.NodeHealthCache;
import io.coxswain.cache.PriorityClassCache;
import io.coxswain.framework.Framework;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the watches that the configuration and the account's permissions call for, and later those
 * of kinds whose CRDs were missing. The operator's event loop owns it.
 */
final class WatchStarter {
  private static final Logger LOG = LoggerFactory.getLogger(WatchStarter.class);

  private final OperatorContext operator;
  private final OperatorOptions options;
  private final StartupChecks checks;
  private final WatchVerticle watcher;
  private final OutageTracker outages;
  private final Set<String> loggedProblems = new HashSet<>();

  WatchStarter(
      OperatorContext operator,
      OperatorOptions options,
      StartupChecks checks,
      WatchVerticle watcher,
      OutageTracker outages) {
    this.operator = operator;
    this.options = options;
    this.checks = checks;
    this.watcher = watcher;
    this.outages = outages;
  }

  /** Starts every watch, and completes when each has had its first list. */
  Future<List<Framework>> fillCaches(
      List<Framework> frameworks,
      ResourceHandler leases,
      NodeHealthCache nodes,
      PriorityClassCache priorities) {
    Future<Boolean> mayWatchNodes = checks.mayWatch(ApiPaths.NODE);
    Future<Boolean> mayWatchPriorities =
        options.groupKind().isPresent()
            ? checks.mayWatch(ApiPaths.PRIORITY_CLASS)
            : Future.succeededFuture(false);
    return Future.all(mayWatchNodes, mayWatchPriorities)
        // Leases come first, so that we know of every replica that can write after the lists below.
        .compose(unused -> watcher.watch(options.leases().query(), leases))
        .compose(
            unused -> {
              List<Future<Void>> lists = new ArrayList<>();
              lists.add(watcher.watchNamespaces());
              frameworks.forEach(framework -> lists.add(watcher.watch(framework)));
              options.childKinds().forEach(kind -> lists.add(watcher.watch(kind)));
              if (mayWatchNodes.result()) {
                lists.add(
                    watcher.watch(WatchQuery.of(ApiPaths.NODE, "", NodeHealthCache.FIELDS), nodes));
              } else {
                LOG.warn("This account may not watch nodes, so lost-node-timeout has no effect");
              }
              if (mayWatchPriorities.result()) {
                lists.add(
                    watcher.watch(
                        WatchQuery.of(ApiPaths.PRIORITY_CLASS, "", PriorityClassCache.FIELDS),
                        priorities));
              }
              return Future.all(lists).map(frameworks);
            });
  }

  /** Polls for a CRD that was missing at the start, and serves its kind once it is usable. */
  void awaitCrd(Framework framework) {
    operator
        .timers()
        .after(
            operator.timings().crdPollInterval(),
            () ->
                checks
                    .installed(List.of(framework))
                    .compose(
                        found ->
                            found.isEmpty()
                                ? Future.failedFuture("not installed")
                                : checks.checkKind(framework))
                    .onComplete(
                        check ->
                            outages.setFailedChecks(
                                framework.kind(), check.cause() instanceof StartupException))
                    .compose(unused -> watcher.watch(framework))
                    .onSuccess(unused -> LOG.info("Serving {} too", framework.kind().name()))
                    .onFailure(
                        cause -> {
                          if (cause instanceof StartupException
                              && loggedProblems.add(String.valueOf(cause.getMessage()))) {
                            LOG.error(
                                "Not serving {}: {}", framework.kind().name(), cause.getMessage());
                          }
                          awaitCrd(framework);
                        }));
  }
}
