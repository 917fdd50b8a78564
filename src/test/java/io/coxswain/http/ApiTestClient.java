package io.coxswain.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.Await;
import io.coxswain.text.Json;
import io.coxswain.view.SampleJobs;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Calls the API, and checks each response against the OpenAPI file. An empty token is not sent. */
record ApiTestClient(URI server, String token) {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  static ApiTestClient at(int port) {
    return new ApiTestClient(URI.create("http://127.0.0.1:" + port + "/"), "");
  }

  ApiTestClient as(String other) {
    return new ApiTestClient(server, other);
  }

  HttpResponse<String> get(String path) {
    HttpResponse<String> response = HTTP.sendAsync(request(path), BodyHandlers.ofString()).join();
    String type = response.headers().firstValue("content-type").orElseThrow();
    OpenApi.check(response.uri().getRawPath(), response.statusCode(), type, response.body());
    return response;
  }

  JsonNode json(String path) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }

  List<String> names(String query) {
    return SampleJobs.names(json("/api/v1/jobs" + query));
  }

  /** Asserts that the request fails with this status, and returns the detail of the problem. */
  String problem(String path, int status) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(Json.parse(response.body()).path("status").asInt()).isEqualTo(status);
    return Json.text(Json.parse(response.body()), "detail");
  }

  StreamedEvents events(String query) {
    StreamedEvents events = new StreamedEvents();
    var unused = HTTP.sendAsync(request("/api/v1/events" + query), events::begin);
    events.awaitOpen();
    return events;
  }

  /** Sends a request that the JDK's client would refuse to send, and returns the whole response. */
  String raw(String line, String host) throws IOException {
    try (Socket socket = send(line, host)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  Socket send(String line, String host) throws IOException {
    Socket socket = new Socket(server.getHost(), server.getPort());
    socket.setSoTimeout((int) Await.LIMIT.toMillis());
    String head = line + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
    socket.getOutputStream().write(head.getBytes(UTF_8));
    return socket;
  }

  private HttpRequest request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path)).timeout(Await.LIMIT);
    return (token.isEmpty() ? request : request.header("Authorization", "Bearer " + token)).build();
  }
}
