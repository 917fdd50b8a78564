package io.coxswain.http;

import static java.util.Objects.requireNonNull;

import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The page and the OpenAPI file, read from the jar once. They hold no data, so they are open. */
final class StaticFileRoutes {
  private static final List<String> PAGE_FILES =
      List.of(
          "api.js",
          "dom.js",
          "job.js",
          "jobs.js",
          "live.js",
          "logs.js",
          "main.js",
          "replicas.js",
          "table.js",
          "style.css",
          "job.css",
          "jobs.css",
          "icon.svg");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml",
          "yaml", "application/yaml");

  private record Asset(String type, Buffer content) {
    void sendTo(RoutingContext request) {
      request.response().putHeader("content-type", type).end(content);
    }
  }

  private final Asset page = read("page/index.html");
  private final Asset specification = read("openapi.yaml");
  private final Map<String, Asset> pageFiles = new HashMap<>();

  /** Blocks while it reads. */
  StaticFileRoutes() {
    PAGE_FILES.forEach(name -> pageFiles.put(name, read("page/" + name)));
  }

  void addTo(Router router) {
    router.get("/").handler(page::sendTo);
    router.get("/api/v1/openapi.yaml").handler(specification::sendTo);
    router.get("/assets/:file").handler(this::sendPageFile);
  }

  private void sendPageFile(RoutingContext request) {
    Asset file = pageFiles.get(request.pathParam("file"));
    if (file == null) {
      request.fail(new HttpProblem(404, "The page has no such file."));
    } else {
      file.sendTo(request);
    }
  }

  private static Asset read(String name) {
    try (InputStream content = requireNonNull(StaticFileRoutes.class.getResourceAsStream(name), name)) {
      String type = requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1)));
      return new Asset(type, Buffer.buffer(content.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
