package io.coxswain.kube.watch;

import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.Protobuf;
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

  private final ApiServerConnection server;
  private final WatchQuery query;
  private final ListPageDecoder.Items items;
  private final ApiServerConnection.Exchange exchange;
  private @Nullable ListPageDecoder page;
  private @Nullable RuntimeException damage;
  private String beginning = "";

  ListPageRequest(
      ApiServerConnection server, WatchQuery query, String token, ListPageDecoder.Items items) {
    this.server = server;
    this.query = query;
    this.items = items;
    this.exchange = server.stream(query.page(SIZE, token), mediaType -> this::feed);
  }

  Future<Result> result() {
    return exchange.reply().map(this::resultOf);
  }

  void cancel() {
    exchange.cancel();
  }

  private void feed(Buffer chunk) {
    if (page == null && chunk.length() > 0) {
      // The first byte tells the encoding even if a gateway has changed the media type.
      boolean isProtobuf = chunk.getByte(0) == (byte) Protobuf.MAGIC;
      page =
          isProtobuf
              ? new ProtobufListPage(query.fields(), items)
              : new JsonListPageDecoder(query.fields(), items);
      beginning =
          isProtobuf || chunk.getByte(0) == '{'
              ? ""
              : Words.head(chunk.getString(0, Math.min(chunk.length(), 400)), 100);
    }
    try {
      if (page != null) {
        page.accept(chunk);
      }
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
      JsonNode metadata = page == null ? Json.object() : page.metadata();
      long version = metadata.path("resourceVersion").asLong(0);
      return version == 0
          ? unreadable("it has no resourceVersion")
          : new Result(response, version, Json.text(metadata, "continue"));
    } catch (RuntimeException e) {
      return unreadable(e.getMessage());
    }
  }

  private Result unreadable(@Nullable String why) {
    if (page instanceof ProtobufListPage) {
      server.giveUpProtobuf("a list cannot be read");
    }
    String words =
        beginning.isEmpty()
            ? "the list cannot be read: " + why
            : "status 200 came from something that is not the API server: " + beginning;
    return new Result(ApiResponse.of(502, words), 0, "");
  }
}
