package io.coxswain.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * An HTTP proxy that injects faults between an operator and a real API server. Requests are handled
 * on the proxy's own event loop, and tests may add rules and read what was recorded from any
 * thread.
 */
public final class FaultProxy implements AutoCloseable {
  /** What the proxy does with a request. */
  @FunctionalInterface
  public interface Fault {
    Fault PASS = (request, server) -> server.relay();

    /** Drops the request. The API server never sees it, and the client gets no reply. */
    Fault SWALLOW = (request, server) -> {};

    /** Lets the request take effect, then closes the connection instead of replying. */
    Fault LOSE_REPLY = afterLanding((request, server) -> request.connection().close());

    void apply(HttpServerRequest request, Upstream server);

    /** Replies with a Kubernetes {@code Status} and does not forward the request. */
    static Fault answer(int code, String message) {
      return (request, server) -> {
        if (code == 429) {
          request.response().putHeader("Retry-After", "1");
        }
        request
            .response()
            .setStatusCode(code)
            .end(
                Json.write(
                    Json.object().put("kind", "Status").put("code", code).put("message", message)));
      };
    }

    /**
     * Replies with a body that is not JSON, as a gateway does when it cannot reach the API server.
     */
    static Fault replyWithText(int code, String text) {
      return (request, server) -> request.response().setStatusCode(code).end(text);
    }

    /** Lets the request take effect, then applies the given fault in place of the real reply. */
    static Fault afterLanding(Fault fault) {
      return (request, server) ->
          server
              .forward()
              .compose(HttpClientResponse::body)
              .onComplete(unused -> fault.apply(request, server));
    }

    /** Replies with status 200 and the given body, and does not forward the request. */
    static Fault replyOk(Supplier<String> body) {
      return (request, server) -> request.response().end(body.get());
    }
  }

  /**
   * Applies a fault to matching requests, until the rule is lifted or reaches its limit of hits.
   */
  public final class Rule {
    private final Pattern requests;
    private final Fault fault;
    private final int times;
    private final List<Instant> hits = new CopyOnWriteArrayList<>();

    private Rule(Pattern requests, Fault fault, int times) {
      this.requests = requests;
      this.fault = fault;
      this.times = times;
    }

    /** The time at which each matching request arrived. */
    public List<Instant> hits() {
      return List.copyOf(hits);
    }

    public void awaitHits(int count) {
      Await.eventually(
          () -> assertThat(hits()).as(requests.pattern()).hasSizeGreaterThanOrEqualTo(count));
    }

    /**
     * Checks that the client backs off. Waits for enough requests, and asserts that the time
     * between each one and the next is at least the corresponding number of seconds.
     */
    public void awaitPausesOfAtLeast(int... seconds) {
      awaitHits(seconds.length + 1);
      for (int index = 0; index < seconds.length; index++) {
        assertThat(Duration.between(hits.get(index), hits.get(index + 1)))
            .as("pause %d of %s", index + 1, hits)
            .isGreaterThanOrEqualTo(Duration.ofSeconds(seconds[index]));
      }
    }

    public void lift() {
      rules.remove(this);
    }
  }

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final List<String> seen = Collections.synchronizedList(new ArrayList<>());
  private final Set<HttpServerRequest> watches = ConcurrentHashMap.newKeySet();
  private final Set<HttpServerRequest> silenced = ConcurrentHashMap.newKeySet();
  private final TestCluster cluster;
  private final HttpClient client;
  private final int port;

  public FaultProxy(TestCluster cluster) {
    this(cluster, 0);
  }

  public FaultProxy(TestCluster cluster, int wantedPort) {
    this.cluster = cluster;
    HttpClientOptions options =
        new HttpClientOptions().setSsl(true).setTrustAll(true).setVerifyHost(false);
    client = vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(500));
    port =
        vertx
            .createHttpServer()
            .requestHandler(this::handle)
            .listen(wantedPort, "127.0.0.1")
            .await()
            .actualPort();
  }

  public String address() {
    return "http://127.0.0.1:" + port;
  }

  /** Writes an administrator's kubeconfig that points at this proxy. */
  public Path kubeconfig() {
    return cluster.kubeconfig(address(), cluster.token());
  }

  /**
   * Adds a rule. The pattern is a regular expression that may match any part of a request line such
   * as {@code POST /api/v1/namespaces/a/pods?x=y}.
   */
  public Rule on(String pattern, Fault fault) {
    return on(pattern, Integer.MAX_VALUE, fault);
  }

  public Rule on(String pattern, int times, Fault fault) {
    Rule rule = new Rule(Pattern.compile(pattern), fault, times);
    rules.add(rule);
    return rule;
  }

  /** The request lines received so far that match the pattern. */
  public List<String> seen(String pattern) {
    return List.copyOf(seen).stream().filter(Pattern.compile(pattern).asPredicate()).toList();
  }

  /** Closes the connection of every open watch. */
  public void cutWatches() {
    watches.forEach(watch -> watch.connection().close());
  }

  /** Stops forwarding events on the matching open watches, but never closes them. */
  public void silenceWatches(String pattern) {
    watches.stream()
        .filter(watch -> Pattern.compile(pattern).matcher(watch.uri()).find())
        .forEach(silenced::add);
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private void handle(HttpServerRequest request) {
    String line = request.method() + " " + request.uri();
    seen.add(line);
    Optional<Rule> rule =
        rules.stream()
            .filter(each -> each.hits.size() < each.times && each.requests.matcher(line).find())
            .findFirst();
    rule.ifPresent(each -> each.hits.add(Instant.now()));
    request.exceptionHandler(cause -> {});
    request
        .body()
        .onSuccess(
            body ->
                rule.map(each -> each.fault)
                    .orElse(Fault.PASS)
                    .apply(request, new Upstream(request, body)));
  }

  /** Lets a fault send one request on to the API server. */
  public final class Upstream {
    private final HttpServerRequest request;
    private final Buffer body;

    private Upstream(HttpServerRequest request, Buffer body) {
      this.request = request;
      this.body = body;
    }

    /** Forwards the request and returns the reply, which the client does not get. */
    public Future<HttpClientResponse> forward() {
      return client
          .request(
              new RequestOptions()
                  .setMethod(request.method())
                  .setAbsoluteURI(cluster.address() + request.uri())
                  .setHeaders(request.headers()))
          .compose(sent -> sent.exceptionHandler(cause -> {}).send(body))
          .onFailure(cause -> request.connection().close());
    }

    /** Forwards the request and streams the reply back to the client. */
    public void relay() {
      forward().onSuccess(this::stream);
    }

    private void stream(HttpClientResponse reply) {
      if (request.uri().contains("watch=true")) {
        watches.add(request);
      }
      HttpServerResponse response = request.response();
      response.headers().addAll(reply.headers()).remove("content-length");
      response.setStatusCode(reply.statusCode()).setChunked(true).writeHead();
      reply
          .exceptionHandler(cause -> {})
          .handler(chunk -> unlessSilenced(() -> response.write(chunk)));
      reply
          .end()
          .onSuccess(unused -> unlessSilenced(response::end))
          .onFailure(cause -> unlessSilenced(request.connection()::close))
          .onComplete(unused -> watches.remove(request));
    }

    private void unlessSilenced(Runnable write) {
      if (!silenced.contains(request) && !request.response().closed()) {
        write.run();
      }
    }
  }
}
