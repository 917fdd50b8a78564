package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Holds the result of a request. A timeout or a lost connection is a response too, so that callers
 * handle every result in one place.
 *
 * @param code the HTTP status, {@link #NO_ANSWER} or {@link #NOT_SENT}
 * @param retryAfter the Retry-After header, or zero if there was none
 */
public record ApiResponse(int code, Buffer body, Duration retryAfter) {
  /** No response arrived, so the request may or may not have taken effect. */
  public static final int NO_ANSWER = 0;

  /** The request was cancelled before it was sent. */
  public static final int NOT_SENT = -1;

  public static final ApiResponse CANCELLED = of(NOT_SENT, "the request was not sent");

  private static final int MAX_MESSAGE_LENGTH = 1024;

  /** Matches the paths of custom resources. A built-in API group has no dot, or ends in k8s.io. */
  private static final Pattern CUSTOM_RESOURCE_PATH =
      Pattern.compile("/apis/[^/]+\\.[^/]+(?<!\\.k8s\\.io)/.*");

  public static ApiResponse of(int code, String body) {
    return new ApiResponse(code, Buffer.buffer(body), Duration.ZERO);
  }

  static ApiResponse unanswered(Throwable cause) {
    return of(
        NO_ANSWER,
        "no answer from the API server (" + requireNonNullElse(cause.getMessage(), cause) + ")");
  }

  public boolean ok() {
    return code >= 200 && code < 300;
  }

  public boolean wasSent() {
    return code != NOT_SENT;
  }

  public boolean notFound() {
    return code == 404;
  }

  public boolean conflict() {
    return code == 409;
  }

  /**
   * Returns this response, or a 502 if it cannot have come from the API server. A gateway that has
   * lost the API server may answer 404, or 200 with a login page. Believing it would mean taking a
   * pod for deleted, or a write for stored.
   */
  ApiResponse verifyOrigin(ApiRequest request) {
    boolean fromGateway =
        ok()
            ? request.expectsJson() && !isJsonObject()
            : notFound() && !isStatus() && !isMissingCrd(request);
    return fromGateway
        ? of(
            502,
            "status %d came from something that is not the API server: %s"
                .formatted(code, MessageText.head(body.toString(), 100)))
        : this;
  }

  /** Returns whether the body is a Kubernetes Status object. */
  public boolean isStatus() {
    return Json.text(json(), "kind").equals("Status");
  }

  private boolean isJsonObject() {
    return body.length() > 0 && body.getByte(0) == '{';
  }

  /** A CRD that is not installed is the only 404 for which the API server sends no Status. */
  private boolean isMissingCrd(ApiRequest request) {
    return CUSTOM_RESOURCE_PATH.matcher(request.path()).matches()
        && message().equals("404 page not found");
  }

  /** Parses the body. Returns a missing node if it is not JSON, such as a proxy's error page. */
  public JsonNode json() {
    return json(FieldFilter.ALL);
  }

  /** Parses the body like {@link #json()}, but keeps only the given fields. */
  public JsonNode json(FieldFilter fields) {
    try {
      return fields.parse(body.getBytes(), 0, body.length());
    } catch (JacksonException e) {
      return Json.MAPPER.missingNode();
    }
  }

  /** Returns the server's explanation of a failure, as one line of limited length. */
  public String message() {
    String message = Json.text(json(), "message");
    String text =
        MessageText.head(message.isEmpty() ? body.toString() : message, MAX_MESSAGE_LENGTH);
    return text.isEmpty() ? "HTTP status " + code : text;
  }
}
