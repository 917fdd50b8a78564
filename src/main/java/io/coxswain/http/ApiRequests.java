package io.coxswain.http;

import io.coxswain.http.auth.Authenticator;
import io.coxswain.http.auth.Caller;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.view.BadParameterException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * The steps that the routes under {@code /api/v1} share: identifying the caller, reading the
 * parameters and sending JSON. The operator's event loop owns it.
 *
 * @param authenticator lets every caller in if the server listens only on loopback
 * @param tokens always asks for a token, for what can hold secrets
 */
record ApiRequests(
    HttpBackend backend,
    Authenticator authenticator,
    Authenticator tokens,
    WorkerExecutor renderer) {

  /**
   * Wraps a route so that it runs only for an authenticated caller, and only once the cache has
   * synced. The route must still check what that caller may see.
   */
  Handler<RoutingContext> authenticated(BiFunction<RoutingContext, Caller, Future<?>> route) {
    return guarded(authenticator, route);
  }

  /** The same for a route that needs a token even on loopback, because it can show secrets. */
  Handler<RoutingContext> authenticatedByToken(
      BiFunction<RoutingContext, Caller, Future<?>> route) {
    return guarded(tokens, route);
  }

  private Handler<RoutingContext> guarded(
      Authenticator by, BiFunction<RoutingContext, Caller, Future<?>> route) {
    return request ->
        identify(by, request)
            .compose(
                caller -> {
                  // A cache that has not synced would report existing jobs as missing.
                  if (!backend.ready().getAsBoolean()) {
                    throw new HttpProblem(503, HttpBackend.NOT_READY);
                  }
                  return route.apply(request, caller);
                })
            .onFailure(request::fail);
  }

  Future<Caller> authenticate(RoutingContext request) {
    return identify(authenticator, request);
  }

  /** Identifies the caller by a token, even on loopback. */
  Future<Caller> authenticateByToken(RoutingContext request) {
    return identify(tokens, request);
  }

  private static Future<Caller> identify(Authenticator by, RoutingContext request) {
    return by.authenticate(
        request.request().getHeader("authorization"),
        request.request().remoteAddress().hostAddress());
  }

  /**
   * Rejects unknown and repeated parameters. Ignoring a misspelled filter would return the wrong
   * jobs.
   */
  static Map<String, String> parameters(RoutingContext request, List<String> known) {
    Map<String, String> parameters = new HashMap<>();
    for (Map.Entry<String, String> given : request.queryParams()) {
      String name = given.getKey();
      if (!known.contains(name)) {
        String remedy = known.isEmpty() ? "this route takes none" : "use " + Choices.anyOf(known);
        throw new BadParameterException("a parameter", name, remedy);
      }
      if (parameters.put(name, given.getValue()) != null) {
        throw new BadParameterException(name, given.getValue(), "it has a value already");
      }
    }
    return parameters;
  }

  /**
   * Renders on a worker thread, because a thousand jobs or ten thousand replicas would hold up the
   * event loop.
   */
  Future<Buffer> sendJson(RoutingContext request, Supplier<JsonNode> body) {
    return renderer
        .executeBlocking(() -> Buffer.buffer(Json.MAPPER.writeValueAsBytes(body.get())), false)
        .onSuccess(
            json -> request.response().putHeader("content-type", "application/json").end(json));
  }
}
