package io.coxswain.operator;

import io.coxswain.framework.Framework;
import io.coxswain.model.ChildKind;
import io.coxswain.model.ResourceKind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What this process should serve and does not, for the probes and the metrics. Anybody may read
 * those, so the API server's own words are left to the log. The event loop owns it.
 */
public final class OutageTracker {
  private static final String SHARDS = "shards";

  private final List<ResourceKind> kinds;
  private final WatchVerticle watcher;
  private final Supplier<Optional<String>> unservedShards;
  private final Set<ResourceKind> refused = new HashSet<>();

  OutageTracker(
      OperatorOptions options, WatchVerticle watcher, Supplier<Optional<String>> unservedShards) {
    this.kinds = options.frameworks().stream().map(Framework::kind).toList();
    this.watcher = watcher;
    this.unservedShards = unservedShards;
  }

  /** All that can go unserved: each kind of job, and the shards. */
  public List<String> subjects() {
    return Stream.concat(kinds.stream().map(ResourceKind::name), Stream.of(SHARDS)).toList();
  }

  /** Why a subject is not served, in a sentence. */
  public Optional<String> of(String subject) {
    return subject.equals(SHARDS)
        ? unservedShards.get()
        : kinds.stream().filter(kind -> kind.name().equals(subject)).findAny().flatMap(this::of);
  }

  public List<String> all() {
    return subjects().stream().map(this::of).flatMap(Optional::stream).toList();
  }

  /** Notes whether a kind's CRD is there, but is outdated or lacks permissions. */
  void setRefused(ResourceKind kind, boolean isRefused) {
    if (isRefused) {
      refused.add(kind);
    } else {
      refused.remove(kind);
    }
  }

  /** No job is advanced while pods cannot be watched. A kind with no CRD has nothing to serve. */
  private Optional<String> of(ResourceKind kind) {
    Optional<String> why =
        refused.contains(kind)
            ? Optional.of("its CRD is outdated, or permissions are lacking")
            : watcher
                .outageOf(kind)
                .or(
                    () ->
                        watcher.watches(kind)
                            ? watcher.outageOf(ChildKind.POD.kind())
                            : Optional.empty());
    return why.map(reason -> kind.name() + " is not served: " + reason + ".");
  }
}
