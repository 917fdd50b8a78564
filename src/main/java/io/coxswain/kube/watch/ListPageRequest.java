package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks for one page of a list, and hands over its objects as they arrive. */
final class ListPageRequest {
  private static final int SIZE = 250;

  /**
   * How the page ended. The version and the token count only if the reply is a success.
   *
   * @param next the token for the next page, or empty after the last
   */
  record Result(ApiResponse reply, long version, String next) {}

  private final ListPageDecoder page;
  private final ApiServerConnection.Exchange exchange;
  private @Nullable RuntimeException damage;
  private boolean hasBody;
  private String beginning = "";

  ListPageRequest(
      ApiServerConnection server, WatchQuery query, String token, ListPageDecoder.Items items) {
    this.page = new ListPageDecoder(query.fields(), items);
    this.exchange = server.stream(query.page(SIZE, token), this::feed);
  }

  Future<Result> result() {
    return exchange.reply().map(this::resultOf);
  }

  void cancel() {
    exchange.cancel();
  }

  private void feed(Buffer chunk) {
    if (!hasBody && chunk.length() > 0) {
      hasBody = true;
      if (chunk.getByte(0) != '{') {
        beginning = Words.head(chunk.getString(0, Math.min(chunk.length(), 400)), 100);
      }
    }
    try {
      page.accept(chunk);
    } catch (RuntimeException e) {
      damage = e;
      exchange.cancel();
    }
  }

  private Result resultOf(ApiResponse response) {
    if (damage != null) {
      return unreadable(damage.getMessage());
    }
    if (!response.ok()) {
      return new Result(response, 0, "");
    }
    try {
      JsonNode metadata = page.metadata();
      long version = metadata.path("resourceVersion").asLong(0);
      return version == 0
          ? unreadable("it has no resourceVersion")
          : new Result(response, version, Json.text(metadata, "continue"));
    } catch (RuntimeException e) {
      return unreadable(e.getMessage());
    }
  }

  private Result unreadable(@Nullable String why) {
    String words =
        beginning.isEmpty()
            ? "the list cannot be read: " + why
            : "status 200 came from something that is not the API server: " + beginning;
    return new Result(ApiResponse.of(502, words), 0, "");
  }
}
