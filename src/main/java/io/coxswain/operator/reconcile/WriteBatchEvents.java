package io.coxswain.operator.reconcile;

import io.coxswain.model.ChildKind;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.plan.resources.ChildAction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the Kubernetes Events for a batch of creates or deletes. There is one for each kind,
 * however many objects it has, and Services share the Event of their pods.
 */
final class WriteBatchEvents {
  private WriteBatchEvents() {}

  /**
   * Returns the Events for actions that succeeded.
   *
   * @param verb "Create" or "Delete"
   */
  static List<KubernetesEvent> of(String verb, List<? extends ChildAction> done) {
    Map<ChildKind, List<String>> names = new EnumMap<>(ChildKind.class);
    done.forEach(
        action ->
            names.computeIfAbsent(action.kind(), unused -> new ArrayList<>()).add(action.name()));
    List<String> services =
        names.containsKey(ChildKind.POD) ? names.remove(ChildKind.SERVICE) : null;
    List<KubernetesEvent> events = new ArrayList<>();
    names.forEach(
        (kind, members) -> {
          String also =
              kind == ChildKind.POD && services != null
                  ? ", and " + list(ChildKind.SERVICE, services)
                  : "";
          events.add(
              KubernetesEvent.normal(
                  "Successful" + verb + kind.kind().name(),
                  verb + "d " + list(kind, members) + also));
        });
    return events;
  }

  private static String list(ChildKind kind, List<String> names) {
    String first = kind.kind().name() + " " + Collections.min(names);
    return names.size() == 1 ? first : first + " and " + (names.size() - 1) + " more";
  }
}
