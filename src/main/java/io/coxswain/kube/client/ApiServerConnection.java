package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.NettyChannels;
import io.coxswain.kube.StartupException;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Sends requests to the API server that a kubeconfig names.
 *
 * <p>fabric8 sets up TLS and proxies. Requests then bypass it and use the Vert.x client underneath,
 * which neither blocks nor retries a write by itself.
 *
 * <p>Any thread may start a request. The request then runs on the event loop of the context in
 * which the connection was made, and that event loop owns all state.
 */
public final class ApiServerConnection implements ApiClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private final Context context;
  private final Config initialConfig;
  private final URI server;
  private final String namespace;
  private final RequestOptions origin;
  private final Optional<String> tlsServerName;
  private final AuthHeaders authHeaders;
  private final ConnectivityLogger connectivity;
  private final HttpClient requestClient;
  private final HttpClient streamClient;
  private final List<BiConsumer<ApiRequest, ApiResponse>> observers = new ArrayList<>();

  /** HTTP/2 looks each header value up in a table, which is much cheaper in Netty's own form. */
  private final Map<String, CharSequence> mediaTypes = new HashMap<>();

  private ApiServerConnection(Vertx vertx, Kubeconfig kubeconfig, Config config) {
    this.context = vertx.getOrCreateContext();
    this.server = URI.create(config.getMasterUrl().replaceAll("/+$", ""));
    this.initialConfig = config;
    this.namespace = requireNonNullElse(config.getNamespace(), "");
    this.origin = new RequestOptions().setAbsoluteURI(server.toString());
    this.tlsServerName = HttpClientSetup.serverNameOf(config);
    this.connectivity = new ConnectivityLogger(server);
    this.authHeaders = new AuthHeaders(context, kubeconfig, config);
    boolean http2 = "https".equals(server.getScheme()) && !config.isHttp2Disable();
    this.requestClient =
        HttpClientSetup.client(vertx, config, http2 ? HttpVersion.HTTP_2 : HttpVersion.HTTP_1_1);
    // With HTTP/1.1 each watch has its own connection, so it cannot delay another watch or a write.
    this.streamClient = HttpClientSetup.client(vertx, config, HttpVersion.HTTP_1_1);
  }

  /** Reads the credentials, which blocks. It does not contact the server yet. */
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

  /** Returns the namespace of the kubeconfig's context, or of the pod that this process runs in. */
  public String contextNamespace() {
    return namespace.isEmpty() ? "default" : ApiPaths.encode(namespace);
  }

  /**
   * Returns the token with which the connection was made. It is empty for a client certificate, and
   * under impersonation, where the token has another user's rights.
   */
  public Optional<String> bearerToken() {
    return Optional.ofNullable(AuthHeaders.tokenOf(initialConfig))
        .map(String::strip)
        .filter(token -> !token.isEmpty() && initialConfig.getImpersonateUsername() == null);
  }

  /**
   * Forwards a port of this machine to one of a pod. It blocks, and the caller closes the result.
   */
  public PortForward forward(String podNamespace, String pod, int port) {
    return PortForward.open(context.owner(), initialConfig, podNamespace, pod, port);
  }

  /**
   * Returns false during an outage. The outage has been logged already, so callers need not log
   * their own unanswered requests.
   */
  public boolean isReachable() {
    return connectivity.isReachable();
  }

  /** Notes that the process is about to close its connections, so that no outage is logged. */
  public void beginShutdown() {
    connectivity.beginShutdown();
  }

  /** Calls the observer whenever a request ends, unless it was cancelled. */
  public void observe(BiConsumer<ApiRequest, ApiResponse> observer) {
    observers.add(observer);
  }

  @Override
  public Future<ApiResponse> send(ApiRequest request) {
    return start(requestClient, request, null).response();
  }

  /**
   * Sends a request, and passes the body of a 200 response to the consumer as it arrives. The
   * request's timeout limits each gap between chunks, and not the whole stream.
   */
  public ApiCall stream(ApiRequest request, Consumer<Buffer> consumer) {
    return start(streamClient, request, consumer);
  }

  private ApiCall start(
      HttpClient client, ApiRequest request, @Nullable Consumer<Buffer> consumer) {
    ApiCall call = new ApiCall(context.owner(), this, request, consumer);
    // The caller's context will not do, because its verticle may be undeployed before the response.
    context.runOnContext(unused -> call.start(client));
    return call;
  }

  /** Gets a connection for a request, and sends nothing on it yet. */
  Future<HttpClientRequest> open(HttpClient client, ApiRequest request, long startNanos) {
    RequestOptions options =
        new RequestOptions()
            .setMethod(request.method())
            .setSsl(origin.isSsl())
            .setServer(SocketAddress.inetSocketAddress(origin.getPort(), origin.getHost()))
            .setHost(tlsServerName.orElse(origin.getHost()))
            .setPort(origin.getPort())
            .setURI(server.getRawPath() + request.path())
            .setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    return client
        .request(options)
        .onFailure(cause -> connectivity.connectFailed(cause, startNanos));
  }

  /** Writes a request's headers and body. */
  Future<HttpClientResponse> write(HttpClientRequest http, ApiRequest request) {
    if (tlsServerName.isPresent()) {
      // The TLS server name is for the handshake only. The Host header names the real host.
      http.authority(HostAndPort.create(origin.getHost(), origin.getPort()));
    }
    NettyChannels.consolidateFlushes(http.connection());
    authHeaders.addTo(http.headers());
    http.putHeader(HttpHeaders.ACCEPT, headerValue(request.accept()));
    if (request.body() == null) {
      return http.send();
    }
    JsonNode body = request.body().get();
    return http.putHeader(HttpHeaders.CONTENT_TYPE, headerValue(request.contentType(body)))
        .send(Buffer.buffer(Json.MAPPER.writeValueAsBytes(body)));
  }

  void responseStarted() {
    connectivity.responseReceived();
  }

  void requestEnded(ApiRequest request, ApiResponse response, long startNanos) {
    observers.forEach(observer -> observer.accept(request, response));
    connectivity.requestEnded(request, response, startNanos);
    if (response.code() == 401) {
      authHeaders.refreshAfterRejection();
    }
  }

  private CharSequence headerValue(String mediaType) {
    return mediaTypes.computeIfAbsent(mediaType, HttpHeaders::createOptimized);
  }
}
