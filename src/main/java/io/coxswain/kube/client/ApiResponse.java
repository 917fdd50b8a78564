package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.text.Json;
import io.coxswain.text.Words;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What came of a request. A failure is a reply too, so that callers have one path for all.
 *
 * @param code the HTTP status, or one of the two constants
 * @param retryAfter zero unless the server asked for a pause
 */
public record ApiResponse(int code, Buffer body, Duration retryAfter) {
  /** The request may or may not have taken effect. */
  public static final int NO_ANSWER = 0;

  /** The request was withdrawn before it left. */
  public static final int NOT_SENT = -1;

  public static final ApiResponse WITHDRAWN = of(NOT_SENT, "the request was not sent");

  private static final int LONGEST_WORDS = 1024;

  /** Kubernetes' own groups have no dot, or end in k8s.io. */
  private static final Pattern CUSTOM_RESOURCE =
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
   * A gateway that has lost the API server may answer 404, or 200 with a login page. Taken at its
   * word, that would mean that a pod is gone, or that a write has landed.
   */
  ApiResponse vettedFor(ApiRequest request) {
    boolean foreign =
        ok()
            ? request.expectsAnObject() && !holdsAnObject()
            : notFound() && !isStatus() && !lacksCrd(request);
    return foreign
        ? of(
            502,
            "status %d came from something that is not the API server: %s"
                .formatted(code, Words.head(body.toString(), 100)))
        : this;
  }

  public boolean isStatus() {
    return Json.text(json(), "kind").equals("Status");
  }

  private boolean holdsAnObject() {
    return body.length() > 0 && body.getByte(0) == '{';
  }

  /** This is the one 404 that the API server gives without a Status. */
  private boolean lacksCrd(ApiRequest request) {
    return CUSTOM_RESOURCE.matcher(request.path()).matches()
        && words().equals("404 page not found");
  }

  /** The body, or a missing node if it is not JSON, like a proxy's error page. */
  public JsonNode json() {
    return json(FieldFilter.ALL);
  }

  /** As {@link #json()}, with only these fields. */
  public JsonNode json(FieldFilter fields) {
    try {
      return fields.parse(body.getBytes(), 0, body.length());
    } catch (JacksonException e) {
      return Json.MAPPER.missingNode();
    }
  }

  /** Why the request failed, in the server's words, as one line. */
  public String words() {
    String message = Json.text(json(), "message");
    String words = Words.head(message.isEmpty() ? body.toString() : message, LONGEST_WORDS);
    return words.isEmpty() ? "HTTP status " + code : words;
  }
}
