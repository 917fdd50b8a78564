package io.coxswain.cli.client;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.watch.ResourceHandler;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Stores the objects of one watch by UID. The watch's event loop writes them, and any thread may
 * read them.
 */
final class WatchedObjects<T> implements ResourceHandler {
  private final Map<String, T> byUid = new ConcurrentHashMap<>();
  private final Function<JsonNode, Optional<T>> reader;
  private final Runnable onChange;
  private volatile @Nullable T lastRemoved;

  WatchedObjects(Function<JsonNode, Optional<T>> reader, Runnable onChange) {
    this.reader = reader;
    this.onChange = onChange;
  }

  Stream<T> stream() {
    return byUid.values().stream();
  }

  Optional<T> lastRemoved() {
    return Optional.ofNullable(lastRemoved);
  }

  @Override
  public void put(JsonNode object, boolean fromWatch) {
    reader.apply(object).ifPresent(value -> byUid.put(ApiPaths.uidOf(object), value));
    onChange.run();
  }

  @Override
  public void remove(String uid) {
    lastRemoved = byUid.get(uid);
    byUid.remove(uid);
    onChange.run();
  }

  @Override
  public void retain(Set<String> uids, long version) {
    byUid.keySet().retainAll(uids);
    onChange.run();
  }
}
