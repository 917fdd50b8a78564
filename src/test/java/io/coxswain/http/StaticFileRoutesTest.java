package io.coxswain.http;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.operator.Operator;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the temporary copy of the files. {@link HttpRouterTest} tests what is served. */
class StaticFileRoutesTest {
  private final Vertx vertx = Vertx.vertx(Operator.vertxOptions());
  @TempDir Path temp;
  private StaticFileRoutes routes;
  private ApiTestClient client;

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void theFilesAreUnpackedPrivatelyOnFirstUseAndDeletedAfterwards() throws IOException {
    listen(temp);
    assertThat(temp).isEmptyDirectory();

    assertThat(getPage()).startsWith("HTTP/1.1 200");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(unpacked())))
        .isEqualTo("rwx------");

    vertx.runOnContext(unused -> routes.deleteFiles());
    eventually(() -> assertThat(temp).isEmptyDirectory());
  }

  @Test
  void filesThatWereDeletedAreUnpackedAgain() throws IOException {
    listen(temp);
    getPage();

    Files.delete(unpacked().resolve("index.html"));

    assertThat(getPage()).startsWith("HTTP/1.1 503");
    assertThat(getPage()).startsWith("HTTP/1.1 200");
  }

  @Test
  void aFailureToUnpackIsRetried() throws IOException {
    listen(temp.resolve("later"));
    assertThat(getPage()).startsWith("HTTP/1.1 500");

    Files.createDirectory(temp.resolve("later"));

    assertThat(getPage()).startsWith("HTTP/1.1 200");
  }

  private void listen(Path tempDirectory) {
    Router router = Router.router(vertx);
    routes = new StaticFileRoutes(vertx, tempDirectory);
    routes.addTo(router);
    router.errorHandler(500, HttpRouter::handleFailure);
    client =
        ApiTestClient.at(
            vertx
                .createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort());
  }

  private String getPage() throws IOException {
    return client.raw("GET /", "localhost");
  }

  private Path unpacked() throws IOException {
    try (Stream<Path> directories = Files.list(temp)) {
      return directories.findFirst().orElseThrow();
    }
  }
}
