package io.coxswain.operator;

import io.coxswain.cache.NodeHealthCache;
import io.coxswain.cache.PriorityClassCache;
import io.coxswain.framework.Framework;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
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
  private final Map<ChildKind, Future<Void>> otherChildWatches = new EnumMap<>(ChildKind.class);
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
              frameworks.forEach(framework -> lists.add(watchWithChildren(framework)));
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

  /** Says why a kind is not served, if there is more to say, and serves it once it is usable. */
  void awaitCrd(Framework framework) {
    String kind = framework.kind().name();
    checks
        .claimed(List.of(framework))
        .compose(
            found ->
                found.isEmpty()
                    ? checks
                        .whyUnclaimed(framework)
                        .onSuccess(why -> why.ifPresent(text -> logUnclaimed(framework, text)))
                        .compose(unused -> Future.failedFuture("not installed"))
                    : checks.checkKind(framework))
        .onComplete(
            check ->
                outages.setFailedChecks(
                    framework.kind(), check.cause() instanceof StartupException))
        .compose(unused -> watchWithChildren(framework))
        .onSuccess(unused -> LOG.info("Serving {} too", kind))
        .onFailure(
            cause -> {
              if (cause instanceof StartupException
                  && loggedProblems.add(String.valueOf(cause.getMessage()))) {
                LOG.error("Not serving {}: {}", kind, cause.getMessage());
              }
              later(() -> awaitCrd(framework));
            });
  }

  private void logUnclaimed(Framework framework, String why) {
    String line = "Not serving " + framework.kind().name() + ": " + why;
    if (!loggedProblems.add(line)) {
      return;
    }
    if (options.kinds().named().contains(framework)) {
      LOG.warn("{}", line);
    } else {
      LOG.info("{}", line);
    }
  }

  /** The children come first, so that no job is planned before its children are known. */
  private Future<Void> watchWithChildren(Framework framework) {
    if (framework.choosesGangScheduler()) {
      Stream.of(ChildKind.VOLCANO_GROUP, ChildKind.PLUGIN_GROUP)
          .filter(kind -> !options.childKinds().contains(kind))
          .forEach(this::awaitScheduler);
    }
    return Future.all(
            framework.otherChildKinds().stream()
                .filter(kind -> !kind.isCreatedOnce())
                .map(this::watchOnce)
                .toList())
        .compose(unused -> watcher.watch(framework));
  }

  /** Watches a gang scheduler's PodGroups once that scheduler is installed. */
  private void awaitScheduler(ChildKind kind) {
    checks
        .mayManage(kind)
        .otherwise(false)
        .onSuccess(
            usable -> {
              if (usable) {
                var unused = watchOnce(kind);
              } else {
                later(() -> awaitScheduler(kind));
              }
            });
  }

  private Future<Void> watchOnce(ChildKind kind) {
    return otherChildWatches.computeIfAbsent(kind, watcher::watch);
  }

  private void later(Runnable task) {
    operator.timers().after(operator.timings().crdPollInterval(), task);
  }
}
