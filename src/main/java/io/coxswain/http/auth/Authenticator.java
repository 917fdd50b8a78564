package io.coxswain.http.auth;

import io.coxswain.http.HttpProblem;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Identifies the caller of an HTTP request. */
@FunctionalInterface
public interface Authenticator {
  /**
   * Fails with an {@link HttpProblem} if the caller cannot be identified.
   *
   * @param authorization the request's Authorization header
   * @param address the caller's IP address
   */
  Future<Caller> authenticate(@Nullable String authorization, String address);
}
