package io.coxswain.http.auth;

import io.coxswain.http.HttpProblem;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Finds out who is calling. */
@FunctionalInterface
public interface Authenticator {
  /**
   * Takes the Authorization header, and fails with an {@link HttpProblem} if it proves nothing.
   *
   * @param address the caller's IP address
   */
  Future<Caller> identify(@Nullable String authorization, String address);
}
