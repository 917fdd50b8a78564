package io.coxswain.kube;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The values of the cluster's PriorityClasses. */
public final class Priorities implements Sink {
  public static final Fields FIELDS = Fields.of("value");

  private final Map<String, Map.Entry<String, Integer>> byUid = new HashMap<>();
  private Map<String, Integer> view = Map.of();

  /** By name. */
  public Map<String, Integer> view() {
    return view;
  }

  @Override
  public void put(JsonNode object, boolean witnessed) {
    byUid.put(
        Resources.uidOf(object),
        Map.entry(Resources.nameOf(object), object.path("value").asInt(0)));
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
    view =
        byUid.values().stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    Map.Entry::getKey, Map.Entry::getValue, (one, other) -> other));
  }
}
