package io.coxswain.http.auth;

import io.coxswain.http.HttpProblem;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets every caller see every job, for a server that listens only on loopback. Logs still need a
 * token.
 */
public record LoopbackAuthenticator(Authenticator tokens) implements Authenticator {
  private static final String NEEDS_TOKEN = "Logs need the token of a user who may get pods/log.";

  @Override
  public Future<Caller> authenticate(@Nullable String authorization, String address) {
    return Future.succeededFuture(new LocalCaller(tokens, authorization, address));
  }

  private record LocalCaller(Authenticator tokens, @Nullable String authorization, String address)
      implements Caller {
    @Override
    public String name() {
      return "local";
    }

    @Override
    public Future<Predicate<JobScope>> mayListIn(Collection<JobScope> scopes) {
      return Future.succeededFuture(scope -> true);
    }

    @Override
    public Future<Boolean> mayGet(JobScope scope, String job) {
      return Future.succeededFuture(true);
    }

    /**
     * An invalid token hides the logs but does not fail the request, because nothing else needs a
     * token.
     */
    @Override
    public Future<Optional<String>> logAccessRefusal(String namespace) {
      if (authorization == null) {
        return Future.succeededFuture(Optional.of(NEEDS_TOKEN));
      }
      return tokens
          .authenticate(authorization, address)
          .compose(caller -> caller.logAccessRefusal(namespace))
          .recover(
              cause ->
                  cause instanceof HttpProblem
                      ? Future.succeededFuture(Optional.of(NEEDS_TOKEN + " " + cause.getMessage()))
                      : Future.failedFuture(cause));
    }
  }
}
