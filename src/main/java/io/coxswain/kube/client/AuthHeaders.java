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

/**
 * Adds the bearer token and the impersonation headers to requests, and picks up rotated tokens.
 *
 * <p>This replaces fabric8's {@code TokenRefreshInterceptor}, which reloads the kubeconfig and runs
 * its credential plugin on the thread that sends the request. That would block the event loop. Here
 * a worker reloads, and requests use the old token until it has finished.
 *
 * <p>The event loop of the {@link ApiServerConnection} owns it.
 */
final class AuthHeaders {
  private static final Logger LOG = LoggerFactory.getLogger(AuthHeaders.class);
  private static final CharSequence USER_AGENT_NAME = HttpHeaders.createOptimized("coxswain");
  private static final Duration REFRESH_INTERVAL = Duration.ofMinutes(1);

  /** Keeps a series of 401s from running the credential plugin over and over. */
  private static final Duration MIN_REFRESH_INTERVAL = Duration.ofSeconds(1);

  private final WorkerExecutor worker;
  private final Kubeconfig kubeconfig;
  private final Config initialConfig;
  private Config config;
  private @Nullable CharSequence authorization;
  private Instant refreshedAt = Instant.now();
  private boolean refreshing;
  private boolean failureLogged;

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
    this.initialConfig = config;
    this.config = config;
    this.authorization = authorizationOf(config);
  }

  void addTo(MultiMap headers) {
    refreshIfOlderThan(REFRESH_INTERVAL, false);
    headers.set(HttpHeaders.USER_AGENT, USER_AGENT_NAME);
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

  /** Reloads the credentials early, because the server has answered 401. */
  void refreshAfterRejection() {
    refreshIfOlderThan(MIN_REFRESH_INTERVAL, true);
  }

  private void refreshIfOlderThan(Duration age, boolean rejected) {
    if (refreshing || Instant.now().isBefore(refreshedAt.plus(age))) {
      return;
    }
    refreshing = true;
    // The task is unordered, or the context's other blocking tasks would wait for it on any worker.
    worker
        .executeBlocking(() -> kubeconfig.reload(initialConfig, rejected), false)
        .onSuccess(this::useCredentials)
        .onFailure(this::logFailure)
        .onComplete(
            unused -> {
              refreshedAt = Instant.now();
              refreshing = false;
            });
  }

  /**
   * Switches to the reloaded credentials, unless they have lost their token. A file that is being
   * rewritten can be empty for a moment, and the old token may still be valid.
   */
  private void useCredentials(Config fresh) {
    if (tokenOf(fresh) == null && tokenOf(config) != null) {
      logFailure(new StartupException("they hold no token"));
    } else {
      config = fresh;
      authorization = authorizationOf(fresh);
      failureLogged = false;
    }
  }

  private void logFailure(Throwable cause) {
    if (!failureLogged) {
      LOG.warn(
          "Keeping the credentials in use, as new ones cannot be read: {}", cause.getMessage());
    }
    failureLogged = true;
  }

  /** The header is encoded once, because a token is long and is sent with every request. */
  private static @Nullable CharSequence authorizationOf(Config config) {
    String token = tokenOf(config);
    return token == null ? null : HttpHeaders.createOptimized("Bearer " + token.strip());
  }

  static @Nullable String tokenOf(Config config) {
    return config.getOauthToken() != null ? config.getOauthToken() : config.getAutoOAuthToken();
  }
}
