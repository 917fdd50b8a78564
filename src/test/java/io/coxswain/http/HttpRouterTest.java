package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobQuery;
import io.coxswain.view.SampleJobs;
import io.vertx.ext.web.Route;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class HttpRouterTest {
  private static final Path RESOURCES = Path.of("src/main/resources/io/coxswain/http");
  private static final TestHttpServer SERVER = new TestHttpServer();
  private static final ApiTestClient API = new ApiTestClient(SERVER.page(), "");

  @BeforeAll
  static void fill() {
    SERVER.put(
        SampleJobs.of("ml", "TFJob", "mnist", JobState.RUNNING, ""),
        SampleJobs.of("ml", "PyTorchJob", "bert", JobState.FAILED, ""),
        SampleJobs.of("ads", "TFJob", "ranker", JobState.PENDING, ""));
  }

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void theOpenApiFileNamesEachRouteAndNoOther() {
    List<String> routes =
        SERVER.routes().getRoutes().stream()
            .map(Route::getPath)
            .filter(Objects::nonNull)
            .map(path -> path.replaceAll(":(\\w+)", "{$1}"))
            .toList();

    assertThat(OpenApi.FILE.path("paths").propertyNames()).hasSameElementsAs(routes);
    assertThat(parametersOf("/api/v1/jobs")).isEqualTo(JobQuery.PARAMETERS);
    assertThat(parametersOf("/api/v1/events")).isEqualTo(JobFilter.PARAMETERS);
    assertThat(API.get("/api/v1/openapi.yaml").body()).startsWith("openapi: 3.1");
  }

  @Test
  void aFieldThatTheFileLacksFailsATest() {
    ObjectNode detail = (ObjectNode) API.json("/api/v1/jobs/ml/tfJOB/mnist");
    ((ObjectNode) detail.at("/replicas/0")).put("surprise", 1);

    assertThatThrownBy(() -> OpenApi.check("Story", detail)).hasMessageContaining("surprise");
  }

  @ParameterizedTest
  @CsvSource({
    "'', ranker bert mnist",
    "namespace=ml, bert mnist",
    "kind=tfjob, ranker mnist",
    "state=fAILED, bert",
    "state=Pending, ranker",
    "search=ER, ranker bert",
    "namespace=ml&kind=TFJob&state=, mnist",
    "namespace=nobody, ''",
    "limit=2, ranker bert"
  })
  void listsAreFiltered(String query, String names) {
    assertThat(String.join(" ", API.names("?" + query))).isEqualTo(names);
  }

  @Test
  void theSessionSaysWhetherTheWatchesAreUp() {
    assertThat(API.json("/api/v1/session").toString())
        .isEqualTo("{\"user\":null,\"connected\":true,\"history\":false,\"canListJobs\":true}");
    SERVER.connected.set(false);
    try {
      assertThat(API.json("/api/v1/session").path("connected").asBoolean()).isFalse();
    } finally {
      SERVER.connected.set(true);
    }
  }

  @Test
  void theCursorSelectsTheNextPage() {
    String next = Json.text(API.json("/api/v1/jobs?limit=2"), "next");

    assertThat(API.names("?cursor=" + next)).containsExactly("mnist");
  }

  @ParameterizedTest
  @CsvSource({
    "jobs?state=Created, 'use Pending, Running'",
    "jobs?kind=Pod, 'use TFJob, PyTorchJob'",
    "jobs?namespace=a/b, lower-case letters",
    "jobs?limit=0, 1 or more",
    "jobs?limit=ten, 1 or more",
    "jobs?cursor=abc, the value of next",
    "jobs?cursor=%21, the value of next",
    "jobs?status=Failed, 'use namespace, kind, state'",
    "jobs?kind=tfjob&kind=jaxjob, has a value already",
    "jobs/ml/pod/mnist, 'use TFJob, PyTorchJob'",
    "events?limit=1, 'use namespace, kind, state'"
  })
  void aBadParameterIsRefusedWithTheRemedy(String path, String remedy) {
    assertThat(API.problem("/api/v1/" + path, 400)).contains(remedy);
  }

  @Test
  void whatDoesNotExistIsNotFound() {
    assertThat(API.problem("/api/v1/jobs/ml/tfjob/bert", 404)).contains("TFJob \"bert\"", "\"ml\"");
    assertThat(API.problem("/assets/..%2Fopenapi.yaml", 404)).contains("no such file");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /api/v2/jobs, localhost, 404",
    "DELETE /api/v1/jobs/ml/tfjob/mnist, localhost, 405",
    "GET /api/v1/jobs?search=%zz, localhost, 400",
    "GET /api/v1/jobs/%zz/tfjob/a, localhost, 400",
    "GET /api/v1/jobs, coxswain.example, 403",
    "GET /api/v1/events, localhost.example:80, 403",
    "GET /api/v1/jobs, 127.0.0.1.example, 403",
    "GET /api/v1/jobs, coxswain.example:port, 400",
    "GET /metrics, coxswain.example, 403"
  })
  void otherErrorsAreSentAsProblemDetails(String line, String host, int status) throws IOException {
    assertThat(API.raw(line, host))
        .startsWith("HTTP/1.1 " + status)
        .contains("application/problem+json", "\"status\":" + status);
  }

  @ParameterizedTest
  @CsvSource({"localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080"})
  void everyNameForLoopbackIsAcceptedAsTheHost(String host) throws IOException {
    assertThat(API.raw("GET /api/v1/jobs", host)).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @CsvSource({
    "/, page/index.html, text/html;charset=utf-8",
    "/assets/main.js, page/main.js, text/javascript;charset=utf-8",
    "/assets/style.css, page/style.css, text/css;charset=utf-8",
    "/assets/icon.svg, page/icon.svg, image/svg+xml",
    "/api/v1/openapi.yaml, openapi.yaml, application/yaml"
  })
  void aStaticFileIsSentWithItsTypeAndTheSecurityHeaders(String path, String resource, String type)
      throws IOException {
    HttpResponse<String> response = API.get(path);

    assertThat(response.body()).isEqualTo(Files.readString(RESOURCES.resolve(resource)));
    assertThat(response.headers().map())
        .containsEntry("content-type", List.of(type))
        .containsEntry("cache-control", List.of("no-store"))
        .containsEntry("x-content-type-options", List.of("nosniff"))
        .containsEntry("referrer-policy", List.of("no-referrer"))
        .containsKey("content-security-policy");
  }

  @Test
  void everyAssetOfThePageIsServed() throws IOException {
    try (Stream<Path> files = Files.list(RESOURCES.resolve("page"))) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .filteredOn(name -> API.get("/assets/" + name).statusCode() != 200)
          .containsExactly("index.html");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/pom.xml",
    "/index.html",
    "/assets/",
    "/assets/pom.xml",
    "/assets/..%2Findex.html",
    "/assets/..%5Cindex.html",
    "/assets/../conf/coxswain.yaml",
    "/io/coxswain/http/openapi.yaml"
  })
  void noOtherFileIsServed(String path) throws IOException {
    assertThat(API.raw("GET " + path, "localhost")).startsWith("HTTP/1.1 404");
  }

  @Test
  void thePageMayLoadNothingFromElsewhere() {
    assertThat(API.get("/").headers().firstValue("content-security-policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "*", "http");
    assertThat(API.get("/assets/main.js").statusCode()).isEqualTo(200);
  }

  @Test
  void noJobIsServedUntilTheCacheHasSynced() {
    SERVER.ready.set(false);
    try {
      Stream.of("/readyz", "/api/v1/jobs", "/api/v1/jobs/ml/tfjob/mnist", "/api/v1/events")
          .forEach(path -> assertThat(API.problem(path, 503)).contains("starting"));
      assertThat(API.get("/healthz").statusCode()).isEqualTo(200);
    } finally {
      SERVER.ready.set(true);
    }
    assertThat(API.get("/readyz").body()).isEqualTo("ok");
  }

  @Test
  void aStuckWatchFailsTheHealthProbe() {
    SERVER.stuck.set(true);
    try {
      assertThat(API.problem("/healthz", 503)).contains("watch");
    } finally {
      SERVER.stuck.set(false);
    }
  }

  @Test
  void aStuckLoopLeavesTheHealthProbeUnanswered() throws IOException {
    Semaphore release = new Semaphore(0);
    SERVER.loop().runOnContext(unused -> release.acquireUninterruptibly());
    try (Socket probe = API.send("GET /healthz", "localhost")) {
      probe.setSoTimeout(300);
      assertThatThrownBy(probe.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
    } finally {
      release.release();
    }
    assertThat(API.get("/healthz").body()).isEqualTo("ok");
  }

  private static List<String> parametersOf(String route) {
    return OpenApi.FILE
        .path("paths")
        .path(route)
        .at("/get/parameters")
        .valueStream()
        .map(parameter -> Json.text(OpenApi.follow(parameter), "name"))
        .toList();
  }
}
