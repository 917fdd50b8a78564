package io.coxswain.http;

import io.coxswain.text.MessageText;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * Handlers that run before the routes: they add the security headers, check the Host header, and
 * keep tokens and jobs off unencrypted connections.
 *
 * @param httpsPort the port that HTTPS listens on, for the message that refuses plain HTTP
 */
record RequestGuards(HttpOptions options, IntSupplier httpsPort) {
  private static final Map<String, String> SECURITY_HEADERS =
      Map.of(
          "content-security-policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'",
          "x-content-type-options",
          "nosniff",
          "referrer-policy",
          "no-referrer",
          "cache-control",
          "no-store");

  void addSecurityHeaders(RoutingContext request) {
    request.response().headers().addAll(SECURITY_HEADERS);
    request.next();
  }

  void requireAcceptedHost(RoutingContext request) {
    HostAndPort host = request.request().authority();
    if (host == null || options.acceptsHostHeader(host.host())) {
      request.next();
    } else {
      String detail = "The Host %s is foreign. Use localhost, or set http.auth to token.";
      request.fail(new HttpProblem(403, detail.formatted(MessageText.quote(host.host()))));
    }
  }

  /**
   * Refuses plain HTTP instead of redirecting it to HTTPS. A client that follows redirects would
   * appear to work, while it sent its token unencrypted with every request.
   */
  void requireProtectedConnection(RoutingContext request) {
    if (request.request().isSSL()
        || options.allowsPlainApiFrom(request.request().remoteAddress().hostAddress())) {
      request.next();
      return;
    }
    String remedy =
        options.https().isPresent()
            ? "Use HTTPS on port " + httpsPort.getAsInt()
            : "Set http.tls-port for HTTPS";
    String detail =
        "Plain HTTP serves only the probes and the metrics to other hosts. %s, or set"
            + " http.behind-proxy if a proxy or a mesh protects this port.";
    request.fail(new HttpProblem(403, detail.formatted(remedy)));
  }
}
