package io.coxswain.kube;

import io.vertx.core.Future;

/** Sends requests to an API server. */
@FunctionalInterface
public interface Api {
  /** The future never fails: whatever goes wrong is in the reply. */
  Future<Reply> send(Request request);
}
