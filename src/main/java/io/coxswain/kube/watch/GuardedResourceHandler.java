package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Keeps an object that a sink cannot read from affecting any other, and logs it once. */
final class GuardedResourceHandler implements ResourceHandler {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedResourceHandler.class);

  private final ResourceKind kind;
  private final ResourceHandler handler;
  private final Set<String> unreadable = new HashSet<>();
  private boolean skipTold;

  GuardedResourceHandler(ResourceKind kind, ResourceHandler handler) {
    this.kind = kind;
    this.handler = handler;
  }

  @Override
  public void beginList() {
    handler.beginList();
  }

  @Override
  public void rewind() {
    handler.rewind();
  }

  @Override
  public void put(JsonNode object, boolean witnessed) {
    String uid = ApiPaths.uidOf(object);
    try {
      handler.put(object, witnessed);
      unreadable.remove(uid);
    } catch (RuntimeException | StackOverflowError e) {
      handler.remove(uid);
      if (unreadable.add(uid)) {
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

  /** An object was too long to be read at all. */
  void skipped() {
    if (!skipTold) {
      LOG.error("Ignoring one of the {}, which is over 16 MiB", kind.resource());
    }
    skipTold = true;
  }

  @Override
  public void remove(String uid) {
    handler.remove(uid);
    unreadable.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    handler.retain(uids, version);
    unreadable.retainAll(uids);
  }
}
