package io.coxswain.kube.client;

import io.vertx.core.Future;

/** Sends requests to an API server. */
@FunctionalInterface
public interface ApiClient {
  /** Sends one request. The future never fails: timeouts and lost connections are responses too. */
  Future<ApiResponse> send(ApiRequest request);
}
