package io.coxswain.kube;

import io.coxswain.job.Json;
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

/** Sends each body in the cheapest encoding that will do. The event loop owns it. */
final class Encodings {
  private static final Logger LOG = LoggerFactory.getLogger(Encodings.class);

  /** HTTP/2 looks each header up in a table, which is much cheaper in this form. */
  private final Map<String, CharSequence> mediaTypes = new HashMap<>();

  private boolean protobufRefused;

  Future<HttpClientResponse> send(Request request, HttpClientRequest http) {
    http.putHeader(HttpHeaders.ACCEPT, header(request.accept()));
    if (request.body() == null) {
      return http.send();
    }
    JsonNode body = request.body().get();
    Optional<byte[]> protobuf = protobufRefused ? Optional.empty() : ProtobufWriter.write(body);
    return protobuf.isPresent()
        ? send(http, Protobuf.MEDIA_TYPE, protobuf.get()).onSuccess(this::noteRefusal)
        : send(http, request.contentType(), Json.MAPPER.writeValueAsBytes(body));
  }

  private Future<HttpClientResponse> send(HttpClientRequest http, String mediaType, byte[] body) {
    return http.putHeader(HttpHeaders.CONTENT_TYPE, header(mediaType)).send(Buffer.buffer(body));
  }

  /** Some gateways know only JSON. Whoever sent the request tries again, as after any refusal. */
  private void noteRefusal(HttpClientResponse response) {
    if (response.statusCode() == 415 && !protobufRefused) {
      protobufRefused = true;
      LOG.info("The API server does not take protobuf; sending JSON from now on");
    }
  }

  private CharSequence header(String mediaType) {
    return mediaTypes.computeIfAbsent(mediaType, HttpHeaders::createOptimized);
  }
}
