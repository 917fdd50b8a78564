package io.coxswain.http;

import io.coxswain.text.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpServerResponse;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP error that a handler throws or fails with. It is sent as RFC 9457 problem details. */
public final class HttpProblem extends RuntimeException {
  private final int status;

  public HttpProblem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  void sendTo(HttpServerResponse response) {
    if (response.headWritten() || response.closed()) {
      return;
    }
    switch (status) {
      case 401 -> response.putHeader("www-authenticate", "Bearer");
      case 405 -> response.putHeader("allow", "GET");
      case 429, 503 -> response.putHeader("retry-after", "2");
      default -> {}
    }
    ObjectNode body =
        Json.object()
            .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
            .put("status", status)
            .put("detail", getMessage());
    response
        .setStatusCode(status)
        .putHeader("content-type", "application/problem+json")
        .end(Json.write(body));
  }
}
