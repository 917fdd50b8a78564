package io.coxswain.kube;

import io.coxswain.job.Json;
import io.coxswain.job.Kind;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Keeps an object that a sink cannot read from affecting any other, and logs it once. */
final class GuardedSink implements Sink {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedSink.class);

  private final Kind kind;
  private final Sink sink;
  private final Set<String> unreadable = new HashSet<>();
  private boolean skipTold;

  GuardedSink(Kind kind, Sink sink) {
    this.kind = kind;
    this.sink = sink;
  }

  @Override
  public void beginList() {
    sink.beginList();
  }

  @Override
  public void rewind() {
    sink.rewind();
  }

  @Override
  public void put(JsonNode object, boolean witnessed) {
    String uid = Resources.uidOf(object);
    try {
      sink.put(object, witnessed);
      unreadable.remove(uid);
    } catch (RuntimeException | StackOverflowError e) {
      sink.remove(uid);
      if (unreadable.add(uid)) {
        LOG.error(
            "Ignoring {} {}/{} ({}), which cannot be read",
            kind.name(),
            Json.text(object.path("metadata"), "namespace"),
            Resources.nameOf(object),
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
    sink.remove(uid);
    unreadable.remove(uid);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    sink.retain(uids, version);
    unreadable.retainAll(uids);
  }
}
