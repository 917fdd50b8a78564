package io.coxswain.kube.client;

import io.vertx.core.Future;

/** Sends requests to an API server. */
@FunctionalInterface
public interface ApiClient {
  /** The future never fails: whatever goes wrong is in the reply. */
  Future<ApiResponse> send(ApiRequest request);
}
