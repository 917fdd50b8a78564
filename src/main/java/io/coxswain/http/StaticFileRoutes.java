package io.coxswain.http;

import static java.util.Objects.requireNonNull;

import io.coxswain.kube.ThreadOwner;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.FileSystemAccess;
import io.vertx.ext.web.handler.StaticHandler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves the web page and the OpenAPI file. They contain no data about jobs, so they need no token.
 * The operator's event loop owns this class.
 *
 * <p>{@link StaticHandler} serves only files on disk, so the first request copies them from the jar
 * into a private temporary directory. Vert.x's own classpath resolution stays off: it prefers files
 * in the working directory, and it unpacks everything under {@code io/} in the jar to serve one
 * file below it.
 */
final class StaticFileRoutes {
  private static final Set<String> ASSETS =
      Set.of(
          "api.js",
          "columns.js",
          "dom.js",
          "failure-logs.js",
          "filters.js",
          "format.js",
          "history.js",
          "icon.svg",
          "job-watch.js",
          "job.css",
          "job.js",
          "jobs.css",
          "jobs.js",
          "latest-request.js",
          "live.js",
          "logs.js",
          "main.js",
          "overview.js",
          "parts.js",
          "period.js",
          "plots.js",
          "progress.js",
          "replicas.js",
          "results.js",
          "route.js",
          "selector.js",
          "session.js",
          "sign-in.js",
          "style.css",
          "table.js",
          "time-split.js",
          "timeline.js",
          "token.js",
          "usage.css",
          "usage.js");

  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  /** The files that come from libraries' jars, by the names under which they are served. */
  private static final Map<String, String> LIBRARY_ASSETS =
      Map.of("uplot.js", UPLOT + "uPlot.esm.js", "uplot.css", UPLOT + "uPlot.min.css");

  private record Unpacked(Path directory, StaticHandler page, StaticHandler openApi) {}

  private final ThreadOwner owner = new ThreadOwner();
  private final Vertx vertx;
  private final Path tempDirectory;
  private @Nullable Future<Unpacked> unpacked;

  StaticFileRoutes(Vertx vertx, Path tempDirectory) {
    this.tempDirectory = tempDirectory;
    this.vertx = vertx;
  }

  void addTo(Router router) {
    router.get("/").handler(request -> serve(request, Unpacked::page)).handler(this::onFileMissing);
    router
        .get("/assets/:file")
        .handler(StaticFileRoutes::requireKnownAsset)
        .handler(request -> serve(request, Unpacked::page))
        .handler(this::onFileMissing);
    router
        .get("/api/v1/openapi.yaml")
        .handler(StaticFileRoutes::useYamlContentType)
        .handler(request -> serve(request, Unpacked::openApi))
        .handler(this::onFileMissing);
  }

  /** Deletes the temporary directory, if there is one. A later request unpacks the files again. */
  Future<Void> deleteFiles() {
    assert owner.isCurrent();
    Future<Unpacked> current = unpacked;
    unpacked = null;
    return current == null
        ? Future.succeededFuture()
        : current
            .compose(files -> vertx.fileSystem().deleteRecursive(files.directory().toString()))
            .otherwiseEmpty();
  }

  private void serve(RoutingContext request, Function<Unpacked, StaticHandler> handler) {
    assert owner.isCurrent();
    if (unpacked == null || unpacked.failed()) {
      unpacked = vertx.executeBlocking(this::unpack);
    }
    unpacked.onComplete(files -> handler.apply(files).handle(request), request::fail);
  }

  /** Some systems delete old temporary files, even those of a running process. */
  private void onFileMissing(RoutingContext request) {
    deleteFiles();
    request.fail(new HttpProblem(503, "The page's temporary files were deleted. Try again."));
  }

  private static void requireKnownAsset(RoutingContext request) {
    String name = request.pathParam("file");
    if (ASSETS.contains(name) || LIBRARY_ASSETS.containsKey(name)) {
      request.next();
    } else {
      request.fail(new HttpProblem(404, "The page has no such file."));
    }
  }

  /** StaticHandler would send the unregistered type {@code application/x-yaml}. */
  private static void useYamlContentType(RoutingContext request) {
    request.addHeadersEndHandler(
        unused -> {
          if (!request.failed()) {
            request.response().putHeader("content-type", "application/yaml");
          }
        });
    request.next();
  }

  private Unpacked unpack() throws IOException {
    Path directory = Files.createTempDirectory(tempDirectory, "coxswain-page");
    Path openApi = directory.resolve("openapi.yaml");
    try {
      copy("openapi.yaml", openApi);
      copy("page/index.html", directory.resolve("index.html"));
      Path assets = Files.createDirectory(directory.resolve("assets"));
      for (String name : ASSETS) {
        copy("page/" + name, assets.resolve(name));
      }
      for (Map.Entry<String, String> library : LIBRARY_ASSETS.entrySet()) {
        copy(library.getValue(), assets.resolve(library.getKey()));
      }
    } catch (IOException e) {
      vertx.fileSystem().deleteRecursiveBlocking(directory.toString());
      throw e;
    }
    return new Unpacked(directory, handlerFor(directory), handlerFor(openApi));
  }

  private static void copy(String resource, Path target) throws IOException {
    try (InputStream content =
        requireNonNull(StaticFileRoutes.class.getResourceAsStream(resource), resource)) {
      Files.copy(content, target);
    }
  }

  private static StaticHandler handlerFor(Path root) {
    return StaticHandler.create(FileSystemAccess.ROOT, root.toString())
        .setAlwaysAsyncFS(true) // By default it reads file attributes on the event loop.
        .setEnableFSTuning(false)
        .setCachingEnabled(false)
        .setEnableRangeSupport(false)
        .setDefaultContentEncoding("utf-8");
  }
}
