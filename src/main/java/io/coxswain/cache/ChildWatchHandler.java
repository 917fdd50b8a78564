package io.coxswain.cache;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ChildKind;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Decodes what the watch on one kind of child finds, and stores it in the cache. */
public final class ChildWatchHandler implements ResourceHandler {
  private final JobCache cache;
  private final ChildKind kind;

  public ChildWatchHandler(JobCache cache, ChildKind kind) {
    this.cache = cache;
    this.kind = kind;
  }

  @Override
  public void beginList() {
    cache.beginList(kind);
  }

  /** An object that has stopped being the child of a job is treated as deleted. */
  @Override
  public void put(JsonNode object, boolean fromWatch) {
    ChildDecoder.read(kind, object)
        .ifPresentOrElse(
            fromWatch ? cache::putWatched : cache::putListed, () -> remove(ApiPaths.uidOf(object)));
  }

  @Override
  public void remove(String uid) {
    cache.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    cache.retain(kind, uids, version);
  }
}
