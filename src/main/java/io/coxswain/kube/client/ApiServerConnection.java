package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.text.Json;
import java.util.HashMap;
import java.util.Map;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.text.Durations;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The connection to a cluster. fabric8 sets up TLS and proxies; requests then go straight through
 * the Vert.x client beneath it, which neither blocks nor repeats a write by itself.
 */
public final class ApiServerConnection implements ApiClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final long PING_SECONDS = 2;

  private final Context context;
  private final URI server;
  private final String namespace;
  private final RequestOptions origin;
  private final Optional<String> tlsServerName;
  private final AuthHeaders identity;
  private final HttpClient calls;
  private final HttpClient streams;
  private final List<BiConsumer<ApiRequest, ApiResponse>> observers = new ArrayList<>();
  private final ConnectivityLogger reachability;

  /** HTTP/2 looks each header value up in a table, which is much cheaper in Netty's own form. */
  private final Map<String, CharSequence> mediaTypes = new HashMap<>();

  private ApiServerConnection(Vertx vertx, Kubeconfig kubeconfig, Config config) {
    this.context = vertx.getOrCreateContext();
    this.server = URI.create(config.getMasterUrl().replaceAll("/+$", ""));
    this.namespace = requireNonNullElse(config.getNamespace(), "");
    this.origin = new RequestOptions().setAbsoluteURI(server.toString());
    this.tlsServerName = HttpClientSetup.serverNameOf(config);
    this.reachability = new ConnectivityLogger(server);
    this.identity = new AuthHeaders(context, kubeconfig, config);
    boolean multiplexes = "https".equals(server.getScheme()) && !config.isHttp2Disable();
    this.calls =
        HttpClientSetup.client(
            vertx, config, multiplexes ? HttpVersion.HTTP_2 : HttpVersion.HTTP_1_1);
    // Each watch has a connection of its own, so that none holds up another, or a write.
    this.streams = HttpClientSetup.client(vertx, config, HttpVersion.HTTP_1_1);
  }

  /** Blocks while it reads the credentials, and sends nothing yet. */
  public static ApiServerConnection connect(Vertx vertx, Kubeconfig kubeconfig) {
    Config config = kubeconfig.load();
    try {
      return new ApiServerConnection(vertx, kubeconfig, config);
    } catch (RuntimeException e) {
      throw new StartupException(
          "cannot use the kubeconfig's address or certificates: "
              + requireNonNullElse(e.getCause(), e),
          e);
    }
  }

  public URI address() {
    return server;
  }

  /** The namespace of the kubeconfig's context, or of the pod that this runs in. */
  public String contextNamespace() {
    return namespace.isEmpty() ? "default" : ApiPaths.encode(namespace);
  }

  /** While this is false the log has said so, and a request's lack of an answer is no news. */
  public boolean isReachable() {
    return reachability.holds();
  }

  /** This process is about to close its connections, which is no outage. */
  public void leave() {
    reachability.leave();
  }

  /** Reports each request that has ended. */
  public void observe(BiConsumer<ApiRequest, ApiResponse> observer) {
    observers.add(observer);
  }

  @Override
  public Future<ApiResponse> send(ApiRequest request) {
    return new Exchange(request, null).begin(calls);
  }

  /**
   * Hands a successful reply's body, as it arrives, to the consumer. The request's
   * timeout bounds each silence. Cancelling ends the stream early.
   */
  public Exchange stream(ApiRequest request, Consumer<Buffer> consumer) {
    Exchange exchange = new Exchange(request, consumer);
    exchange.begin(streams);
    return exchange;
  }

  private CharSequence headerValue(String mediaType) {
    return mediaTypes.computeIfAbsent(mediaType, HttpHeaders::createOptimized);
  }

  private void note(ApiRequest request, ApiResponse response, long began) {
    observers.forEach(observer -> observer.accept(request, response));
    reachability.ended(request, response, began);
    if (response.code() == 401) {
      identity.wasRejected();
    }
  }

  /** One request, from its start to a reply or its deadline. */
  public final class Exchange {
    private final ApiRequest request;
    private final @Nullable Consumer<Buffer> consumer;
    private final Promise<ApiResponse> reply = Promise.promise();
    private final Promise<Void> opened = Promise.promise();
    private @Nullable HttpClientRequest sent;
    private final long began = System.nanoTime();
    private long timer = -1;
    private long lastHeard;

    private Exchange(ApiRequest request, @Nullable Consumer<Buffer> consumer) {
      this.request = request;
      this.consumer = consumer;
    }

    public Future<ApiResponse> reply() {
      return reply.future();
    }

    /** Completes if the server agrees to stream. */
    public Future<Void> opened() {
      return opened.future();
    }

    public void cancel() {
      end(ApiResponse.WITHDRAWN);
      if (sent != null) {
        sent.reset();
      }
    }

    /** On our own context, since the caller's verticle may be undeployed before the reply. */
    private Future<ApiResponse> begin(HttpClient client) {
      context.runOnContext(
          unused -> {
            lastHeard = System.nanoTime();
            watchSilence();
            Future.succeededFuture()
                .compose(
                    ready ->
                        client
                            .request(options())
                            .onFailure(cause -> reachability.cannotConnect(cause, began)))
                .compose(this::transmit)
                .compose(this::receive)
                .otherwise(ApiResponse::unanswered)
                .onSuccess(this::end);
          });
      return reply();
    }

    private RequestOptions options() {
      return new RequestOptions()
          .setMethod(request.method())
          .setSsl(origin.isSsl())
          .setServer(SocketAddress.inetSocketAddress(origin.getPort(), origin.getHost()))
          .setHost(tlsServerName.orElse(origin.getHost()))
          .setPort(origin.getPort())
          .setURI(server.getRawPath() + request.path())
          .setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    }

    private Future<HttpClientResponse> transmit(HttpClientRequest http) {
      sent = http;
      if (tlsServerName.isPresent()) {
        http.authority(HostAndPort.create(origin.getHost(), origin.getPort()));
      }
      HttpClientSetup.gatherWrites(http.connection());
      http.exceptionHandler(cause -> end(ApiResponse.unanswered(cause)));
      if (reply().isComplete()) {
        http.reset();
        return Future.failedFuture("the request was given up");
      }
      identity.addTo(http.headers());
      http.putHeader(HttpHeaders.ACCEPT, headerValue(request.accept()));
      if (request.body() == null) {
        return http.send();
      }
      return http.putHeader(HttpHeaders.CONTENT_TYPE, headerValue(request.contentType()))
          .send(Buffer.buffer(Json.MAPPER.writeValueAsBytes(request.body().get())));
    }

    private Future<ApiResponse> receive(HttpClientResponse response) {
      reachability.answered();
      if (consumer == null || response.statusCode() != 200) {
        return response
            .body()
            .map(body -> new ApiResponse(response.statusCode(), body, retryAfter(response)))
            .map(answer -> answer.vettedFor(request));
      }
      opened.complete();
      response.exceptionHandler(cause -> end(ApiResponse.unanswered(cause)));
      response.handler(
          chunk -> {
            lastHeard = System.nanoTime();
            if (!reply().isComplete()) {
              consumer.accept(chunk);
            }
          });
      return response.end().map(unused -> ApiResponse.of(200, ""));
    }

    private void watchSilence() {
      Duration left = request.timeout().minusNanos(System.nanoTime() - lastHeard);
      if (!left.isNegative()) {
        timer = context.owner().setTimer(Timers.millis(left), id -> watchSilence());
        return;
      }
      end(
          ApiResponse.unanswered(
              new TimeoutException("silent for " + Durations.format(request.timeout()))));
      if (sent != null) {
        // A dead socket looks like a slow request, and would swallow every later one too.
        HttpConnection connection = sent.connection();
        boolean shared = sent.version() == HttpVersion.HTTP_2;
        sent.reset();
        if (shared) {
          connection
              .ping(Buffer.buffer(new byte[8]))
              .timeout(PING_SECONDS, TimeUnit.SECONDS)
              .onFailure(cause -> connection.close());
        }
      }
    }

    private void end(ApiResponse outcome) {
      if (!reply().isComplete()) {
        context.owner().cancelTimer(timer);
        if (outcome.wasSent()) {
          note(request, outcome, began);
        }
        reply.complete(outcome);
      }
    }

    private static Duration retryAfter(HttpClientResponse response) {
      String seconds = response.getHeader(HttpHeaders.RETRY_AFTER);
      return seconds != null && seconds.matches("\\d{1,6}")
          ? Duration.ofSeconds(Long.parseLong(seconds))
          : Duration.ZERO;
    }
  }
}
