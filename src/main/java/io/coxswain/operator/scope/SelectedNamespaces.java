package io.coxswain.operator.scope;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.kube.watch.WatchQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Follows the namespaces that match {@code namespace-selector}. The API server evaluates the
 * selector, and reports a namespace that stops matching as deleted. With no selector, every
 * namespace is selected and nothing is watched. The operator's event loop owns it.
 */
public final class SelectedNamespaces implements ResourceHandler {
  private static final Logger LOG = LoggerFactory.getLogger(SelectedNamespaces.class);

  private final String selector;
  private final BooleanSupplier watchIsCurrent;
  private final Map<String, String> namesByUid = new HashMap<>();
  private final List<Consumer<Set<String>>> listeners = new ArrayList<>();
  private Set<String> selected = Set.of();

  public SelectedNamespaces(String selector, BooleanSupplier watchIsCurrent) {
    this.selector = selector;
    this.watchIsCurrent = watchIsCurrent;
  }

  /** Returns what to watch with this handler, or empty if there is no selector. */
  public Optional<WatchQuery> query() {
    return selector.isEmpty()
        ? Optional.empty()
        : Optional.of(
            WatchQuery.of(ApiPaths.NAMESPACE, "", FieldFilter.IDENTITY)
                .withLabels(selector)
                .ofMetadata());
  }

  /** Returns whether a namespace matched when it was last seen. None does before the first list. */
  public boolean contains(String namespace) {
    return selector.isEmpty() || selected.contains(namespace);
  }

  /** While the watch is down, any namespace may have been given to another operator unseen. */
  public boolean mayWriteIn(String namespace) {
    return selector.isEmpty() || (selected.contains(namespace) && watchIsCurrent.getAsBoolean());
  }

  /** Adds a listener, which is given the namespaces that have just moved in or out. */
  public void onMove(Consumer<Set<String>> listener) {
    listeners.add(listener);
  }

  @Override
  public void put(JsonNode namespace, boolean fromWatch) {
    boolean isNew = namesByUid.put(ApiPaths.uidOf(namespace), ApiPaths.nameOf(namespace)) == null;
    if (isNew && fromWatch) {
      update();
    }
  }

  @Override
  public void remove(String uid) {
    namesByUid.remove(uid);
    update();
  }

  @Override
  public void retain(Set<String> uids, long version) {
    namesByUid.keySet().retainAll(uids);
    update();
  }

  private void update() {
    Set<String> before = selected;
    selected = Set.copyOf(namesByUid.values());
    Set<String> moved =
        Stream.concat(before.stream(), selected.stream())
            .filter(name -> before.contains(name) != selected.contains(name))
            .collect(Collectors.toCollection(TreeSet::new));
    if (!moved.isEmpty()) {
      listeners.forEach(listener -> listener.accept(moved));
    }
    for (String name : moved) {
      LOG.info("{} serving the namespace {}", contains(name) ? "Now" : "No longer", name);
    }
  }
}
