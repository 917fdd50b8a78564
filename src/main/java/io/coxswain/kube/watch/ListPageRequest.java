package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiCall;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Requests one page of a list, and passes on its objects as they arrive. The reflector's event loop
 * owns it.
 */
final class ListPageRequest {
  private static final int PAGE_SIZE = 250;

  /**
   * Says how the request ended. The version and the token are set only if it succeeded.
   *
   * @param continueToken requests the next page, and is empty after the last one
   */
  record Result(ApiResponse response, long version, String continueToken) {}

  private final ListPageDecoder decoder;
  private final ApiCall call;
  private @Nullable RuntimeException decodeError;
  private boolean hasBody;

  /** The start of a body that is not JSON, such as a login page, to quote in the error. */
  private String nonJsonPrefix = "";

  ListPageRequest(
      ApiServerConnection server,
      WatchQuery query,
      String continueToken,
      ListPageDecoder.ItemHandler items) {
    this.decoder = new ListPageDecoder(query.fields(), items);
    this.call = server.stream(query.page(PAGE_SIZE, continueToken), this::decode);
  }

  Future<Result> result() {
    return call.response().map(this::resultOf);
  }

  void cancel() {
    call.cancel();
  }

  private void decode(Buffer chunk) {
    if (!hasBody && chunk.length() > 0) {
      hasBody = true;
      if (chunk.getByte(0) != '{') {
        nonJsonPrefix = MessageText.head(chunk.getString(0, Math.min(chunk.length(), 400)), 100);
      }
    }
    try {
      decoder.accept(chunk);
    } catch (RuntimeException e) {
      decodeError = e;
      call.cancel();
    }
  }

  private Result resultOf(ApiResponse response) {
    if (decodeError != null) {
      return unreadable(decodeError.getMessage());
    }
    if (!response.ok()) {
      return new Result(response, 0, "");
    }
    try {
      JsonNode metadata = decoder.metadata();
      long version = metadata.path("resourceVersion").asLong(0);
      return version == 0
          ? unreadable("it has no resourceVersion")
          : new Result(response, version, Json.text(metadata, "continue"));
    } catch (RuntimeException e) {
      return unreadable(e.getMessage());
    }
  }

  private Result unreadable(@Nullable String reason) {
    String message =
        nonJsonPrefix.isEmpty()
            ? "the list cannot be read: " + reason
            : "status 200 came from something that is not the API server: " + nonJsonPrefix;
    return new Result(ApiResponse.of(502, message), 0, "");
  }
}
