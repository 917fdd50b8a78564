package io.coxswain.operator;

import io.coxswain.framework.Framework;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.model.ResourceKind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reports what this process should serve but does not, for the probes and the metrics. Anybody may
 * read those, so the API server's own messages go only to the log. The operator's event loop owns
 * it.
 */
public final class OutageTracker {
  private static final String SHARDS = "shards";

  private final ThreadOwner owner = new ThreadOwner();
  private final List<ResourceKind> kinds;
  private final WatchVerticle watcher;
  private final Supplier<Optional<String>> unservedShards;
  private final Set<ResourceKind> failedChecks = new HashSet<>();

  OutageTracker(
      OperatorOptions options, WatchVerticle watcher, Supplier<Optional<String>> unservedShards) {
    this.kinds = options.frameworks().stream().map(Framework::kind).toList();
    this.watcher = watcher;
    this.unservedShards = unservedShards;
  }

  /** Returns the names of everything that can have an outage: each kind of job, and the shards. */
  public List<String> subjects() {
    return Stream.concat(kinds.stream().map(ResourceKind::name), Stream.of(SHARDS)).toList();
  }

  /** Returns a sentence that says why a subject is not served, or empty if it is. */
  public Optional<String> of(String subject) {
    return subject.equals(SHARDS)
        ? unservedShards.get()
        : kinds.stream().filter(kind -> kind.name().equals(subject)).findAny().flatMap(this::of);
  }

  public List<String> all() {
    assert owner.isCurrent();
    return subjects().stream().map(this::of).flatMap(Optional::stream).toList();
  }

  /** Returns whether no watch on a kind of job has been down for long enough to report. */
  boolean jobWatchesAreUp() {
    return kinds.stream().allMatch(kind -> watcher.outageOf(kind).isEmpty());
  }

  /** Records whether a kind's CRD is installed but outdated, or permissions for it are missing. */
  void setFailedChecks(ResourceKind kind, boolean failed) {
    assert owner.isCurrent();
    if (failed) {
      failedChecks.add(kind);
    } else {
      failedChecks.remove(kind);
    }
  }

  /**
   * An outage of the watch on pods or on namespaces affects every kind that is watched, because no
   * job advances without them. A kind without a CRD has nothing to serve, and so has no outage.
   */
  private Optional<String> of(ResourceKind kind) {
    Optional<String> why =
        failedChecks.contains(kind)
            ? Optional.of("its CRD is outdated, or permissions are lacking")
            : watcher
                .outageOf(kind)
                .or(
                    () ->
                        watcher.watches(kind)
                            ? watcher
                                .outageOf(ChildKind.POD.kind())
                                .or(() -> watcher.outageOf(ApiPaths.NAMESPACE))
                            : Optional.empty());
    return why.map(reason -> kind.name() + " is not served: " + reason + ".");
  }
}
