package io.coxswain.cache;

import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.ResourceHandler;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Holds the values of the cluster's PriorityClasses. The operator's event loop owns it. */
public final class PriorityClassCache implements ResourceHandler {
  public static final FieldFilter FIELDS = FieldFilter.of("value");

  private final ThreadOwner owner = new ThreadOwner();
  private final Map<String, Map.Entry<String, Integer>> byUid = new HashMap<>();
  private Map<String, Integer> view = Map.of();

  /** Returns an immutable map from the name of each class to its value. */
  public Map<String, Integer> view() {
    assert owner.isCurrent();
    return view;
  }

  @Override
  public void put(JsonNode object, boolean fromWatch) {
    byUid.put(
        ApiPaths.uidOf(object), Map.entry(ApiPaths.nameOf(object), object.path("value").asInt(0)));
    refresh();
  }

  @Override
  public void remove(String uid) {
    byUid.remove(uid);
    refresh();
  }

  @Override
  public void retain(Set<String> uids, long version) {
    byUid.keySet().retainAll(uids);
    refresh();
  }

  private void refresh() {
    assert owner.isCurrent();
    view =
        byUid.values().stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    Map.Entry::getKey, Map.Entry::getValue, (one, other) -> other));
  }
}
