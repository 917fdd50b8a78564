package io.coxswain.http.auth;

import io.coxswain.http.HttpProblem;
import io.coxswain.model.Job;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shows every job to whoever can reach the loopback address. Only logs need a token. */
public record LoopbackAuthenticator(Authenticator tokens) implements Authenticator {
  private static final String NEEDS_TOKEN = "Logs need the token of a user who may get pods/log.";

  @Override
  public Future<Caller> identify(@Nullable String authorization, String address) {
    return Future.succeededFuture(new LocalCaller(tokens, authorization, address));
  }

  private record LocalCaller(Authenticator tokens, @Nullable String authorization, String address)
      implements Caller {
    @Override
    public String name() {
      return "local";
    }

    @Override
    public Future<Predicate<Job>> mayList(Collection<JobScope> scopes) {
      return Future.succeededFuture(job -> true);
    }

    @Override
    public Future<Boolean> mayGet(JobScope scope, String job) {
      return Future.succeededFuture(true);
    }

    /** A bad token costs the caller only the logs, since the rest needs no token. */
    @Override
    public Future<Optional<String>> whyNoLogs(String namespace) {
      if (authorization == null) {
        return Future.succeededFuture(Optional.of(NEEDS_TOKEN));
      }
      return tokens
          .identify(authorization, address)
          .compose(caller -> caller.whyNoLogs(namespace))
          .recover(
              cause ->
                  cause instanceof HttpProblem
                      ? Future.succeededFuture(Optional.of(NEEDS_TOKEN + " " + cause.getMessage()))
                      : Future.failedFuture(cause));
    }
  }
}
