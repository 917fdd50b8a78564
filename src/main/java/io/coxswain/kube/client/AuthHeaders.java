package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.Context;
import io.vertx.core.MultiMap;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The headers that say who we are. Tokens rotate, so they are read again, off the event loop. */
final class AuthHeaders {
  private static final Logger LOG = LoggerFactory.getLogger(AuthHeaders.class);
  private static final CharSequence AGENT = HttpHeaders.createOptimized("coxswain");
  private static final Duration FRESH = Duration.ofMinutes(1);
  private static final Duration LEAST_AGE = Duration.ofSeconds(1);

  private final WorkerExecutor worker;
  private final Kubeconfig kubeconfig;
  private final Config first;
  private Config config;
  private @Nullable CharSequence authorization;
  private Instant loaded = Instant.now();
  private boolean loading;
  private boolean failureTold;

  AuthHeaders(Context context, Kubeconfig kubeconfig, Config config) {
    // A credential plugin can hang until its timeout, so it gets a thread of its own.
    this.worker =
        context
            .owner()
            .createSharedWorkerExecutor(
                "coxswain-credentials",
                1,
                ExecCredentialPlugin.TIMEOUT.multipliedBy(2).toSeconds(),
                TimeUnit.SECONDS);
    this.kubeconfig = kubeconfig;
    this.first = config;
    this.config = config;
    this.authorization = authorizationOf(config);
  }

  void addTo(MultiMap headers) {
    reloadIfOlderThan(FRESH, false);
    headers.set(HttpHeaders.USER_AGENT, AGENT);
    if (authorization != null) {
      headers.set(HttpHeaders.AUTHORIZATION, authorization);
    }
    if (config.getImpersonateUsername() != null) {
      headers.set("impersonate-user", config.getImpersonateUsername());
      for (String group : requireNonNullElse(config.getImpersonateGroups(), new String[0])) {
        headers.add("impersonate-group", group);
      }
    }
  }

  void wasRejected() {
    reloadIfOlderThan(LEAST_AGE, true);
  }

  private void reloadIfOlderThan(Duration age, boolean rejected) {
    if (loading || Instant.now().isBefore(loaded.plus(age))) {
      return;
    }
    loading = true;
    // An ordered task would hold up the context's other blocking tasks, whatever their thread.
    worker
        .executeBlocking(() -> kubeconfig.reload(first, rejected), false)
        .onSuccess(this::adopt)
        .onFailure(this::keep)
        .onComplete(
            unused -> {
              loaded = Instant.now();
              loading = false;
            });
  }

  /** A file that is being rewritten may hold no token, and the old one may be good for a while. */
  private void adopt(Config fresh) {
    if (tokenOf(fresh) == null && tokenOf(config) != null) {
      keep(new StartupException("they hold no token"));
    } else {
      config = fresh;
      authorization = authorizationOf(fresh);
      failureTold = false;
    }
  }

  private void keep(Throwable cause) {
    if (!failureTold) {
      LOG.warn(
          "Keeping the credentials in use, as new ones cannot be read: {}", cause.getMessage());
    }
    failureTold = true;
  }

  /** Made once, since a token is long and goes with every request. */
  private static @Nullable CharSequence authorizationOf(Config config) {
    String token = tokenOf(config);
    return token == null ? null : HttpHeaders.createOptimized("Bearer " + token.strip());
  }

  private static @Nullable String tokenOf(Config config) {
    return config.getOauthToken() != null ? config.getOauthToken() : config.getAutoOAuthToken();
  }
}
