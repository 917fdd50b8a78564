package io.coxswain.kube.client;

import io.coxswain.text.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Uses protobuf where it will do, until a gateway turns out to know only JSON. Whoever sent the
 * request that showed it tries again, as after any refusal. The event loop owns it.
 */
final class Encodings {
  private static final Logger LOG = LoggerFactory.getLogger(Encodings.class);

  /** HTTP/2 looks each header up in a table, which is much cheaper in this form. */
  private final Map<String, CharSequence> mediaTypes = new HashMap<>();

  private boolean protobufRefused;

  Future<HttpClientResponse> send(ApiRequest request, HttpClientRequest http) {
    http.putHeader(
        HttpHeaders.ACCEPT, header(protobufRefused ? request.acceptInJson() : request.accept()));
    if (request.body() == null) {
      return http.send();
    }
    JsonNode body = request.body().get();
    Optional<byte[]> protobuf = protobufRefused ? Optional.empty() : ProtobufWriter.write(body);
    return protobuf.isPresent()
        ? send(http, Protobuf.MEDIA_TYPE, protobuf.get())
        : send(http, request.contentType(), Json.MAPPER.writeValueAsBytes(body));
  }

  private Future<HttpClientResponse> send(HttpClientRequest http, String mediaType, byte[] body) {
    return http.putHeader(HttpHeaders.CONTENT_TYPE, header(mediaType)).send(Buffer.buffer(body));
  }

  /** A gateway's complaint about the encoding must not pass for the server's about the object. */
  ApiResponse vet(HttpClientRequest http, ApiResponse response) {
    boolean complains =
        response.code() == 415
            || ((response.code() == 400 || response.code() == 422) && !response.isStatus());
    if (!complains || !Protobuf.MEDIA_TYPE.equals(http.headers().get(HttpHeaders.CONTENT_TYPE))) {
      return response;
    }
    giveUpProtobuf(response.words());
    return ApiResponse.of(415, response.words());
  }

  void giveUpProtobuf(String why) {
    if (!protobufRefused) {
      LOG.info("Protobuf does not get through, so JSON is used from now on: {}", why);
    }
    protobufRefused = true;
  }

  private CharSequence header(String mediaType) {
    return mediaTypes.computeIfAbsent(mediaType, HttpHeaders::createOptimized);
  }
}
