package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Wraps a handler so that an object which it cannot read is dropped and logged once, and does not
 * stop the watch. The reflector's event loop owns it.
 */
final class GuardedResourceHandler implements ResourceHandler {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedResourceHandler.class);

  private final ResourceKind kind;
  private final ResourceHandler handler;
  private final Set<String> unreadableUids = new HashSet<>();
  private boolean oversizedLogged;

  GuardedResourceHandler(ResourceKind kind, ResourceHandler handler) {
    this.kind = kind;
    this.handler = handler;
  }

  @Override
  public void beginList() {
    handler.beginList();
  }

  @Override
  public void etcdRestored() {
    handler.etcdRestored();
  }

  @Override
  public void put(JsonNode object, boolean fromWatch) {
    String uid = ApiPaths.uidOf(object);
    try {
      handler.put(object, fromWatch);
      unreadableUids.remove(uid);
    } catch (RuntimeException | StackOverflowError e) {
      handler.remove(uid);
      if (unreadableUids.add(uid)) {
        LOG.error(
            "Ignoring {} {}/{} ({}), which cannot be read",
            kind.name(),
            Json.text(object.path("metadata"), "namespace"),
            ApiPaths.nameOf(object),
            uid,
            e);
      }
    }
  }

  /** Logs, once, that an object was too large to parse. */
  void skippedOversized() {
    if (!oversizedLogged) {
      LOG.error("Ignoring one of the {}, which is over 16 MiB", kind.resource());
    }
    oversizedLogged = true;
  }

  @Override
  public void remove(String uid) {
    handler.remove(uid);
    unreadableUids.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    handler.retain(uids, version);
    unreadableUids.retainAll(uids);
  }
}
