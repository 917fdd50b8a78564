package io.coxswain.cli.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.PortForward;
import io.coxswain.text.Json;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Calls the operator's HTTP API as the user, at {@code --server} or through a forwarded port. It
 * connects on first use, so a command that turns out not to need the operator pays nothing.
 *
 * <p>Only the command's thread calls it. Every failure is a {@link StartupException}.
 */
public final class OperatorClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final String NO_TOKEN =
      "the operator needs a Kubernetes token, and your kubeconfig has none of your own, as with a"
          + " client certificate. Add --token-file <(kubectl create token ACCOUNT), for a service"
          + " account that may view the jobs";

  private record Connection(HttpClient http, URI address, String name, Optional<String> token) {}

  private final ClusterSession session;
  private final ServerFlags flags;
  private @Nullable Connection connection;
  private @Nullable PortForward forward;

  public OperatorClient(ClusterSession session, ServerFlags flags) {
    this.session = session;
    this.flags = flags;
  }

  /**
   * Returns the body of a successful response.
   *
   * @param route the path after {@code /api/v1}
   * @param parameters those with an empty value are left out
   */
  public String getText(String route, Map<String, String> parameters) throws InterruptedException {
    return requireOk(send(route, parameters)).body().toString();
  }

  public JsonNode get(String route, Map<String, String> parameters) throws InterruptedException {
    return jsonOf(send(route, parameters));
  }

  JsonNode jsonOf(ApiResponse response) {
    JsonNode json = requireOk(response).json();
    if (!json.isObject()) {
      throw new StartupException(
          requireNonNull(connection).name()
              + " does not answer as Coxswain does; is it a sign-in page?");
    }
    return json;
  }

  ApiResponse send(String route, Map<String, String> parameters) throws InterruptedException {
    Connection to = connect();
    String query =
        parameters.entrySet().stream()
            .filter(each -> !each.getValue().isEmpty())
            .map(each -> each.getKey() + "=" + ApiPaths.encode(each.getValue()))
            .collect(joining("&"));
    RequestOptions request =
        new RequestOptions()
            .setAbsoluteURI(
                to.address() + "/api/v1" + route + (query.isEmpty() ? "" : "?" + query));
    to.token().ifPresent(token -> request.putHeader("authorization", "Bearer " + token));
    Promise<ApiResponse> answer = Promise.promise();
    session
        .loop()
        .runOnContext(
            unused ->
                Future.succeededFuture(request)
                    .compose(to.http()::request)
                    .compose(HttpClientRequest::send)
                    .compose(
                        response ->
                            response
                                .body()
                                .map(
                                    body ->
                                        new ApiResponse(
                                            response.statusCode(), body, Duration.ZERO)))
                    .onComplete(answer));
    try {
      return answer
          .future()
          .toCompletionStage()
          .toCompletableFuture()
          .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new StartupException(
          "cannot reach " + to.name() + ": " + explain(requireNonNullElse(e.getCause(), e)), e);
    } catch (TimeoutException e) {
      throw new StartupException(to.name() + " did not answer within a minute", e);
    }
  }

  private String explain(Throwable failure) {
    String message = requireNonNullElse(failure.getMessage(), failure.toString());
    if (forward != null) {
      return forward.refusal().orElse(message)
          + ". Forwarding a port needs get and create on pods/portforward there; without that, use"
          + " --server";
    }
    return failure instanceof SSLException
        ? message + ". If its certificate is its own, give --certificate-authority"
        : message;
  }

  private ApiResponse requireOk(ApiResponse response) {
    if (response.ok()) {
      return response;
    }
    Connection to = requireNonNull(connection);
    if (response.code() == 401 && to.token().isEmpty()) {
      throw new StartupException(NO_TOKEN);
    }
    String detail = Json.text(response.json(), "detail");
    throw new StartupException(
        detail.isEmpty()
            ? "%s answers with status %d, and not as Coxswain does"
                .formatted(to.name(), response.code())
            : "the operator answers: " + detail);
  }

  private Connection connect() throws InterruptedException {
    if (connection == null) {
      Optional<String> token =
          flags
              .token()
              .or(() -> session.serverIfConfigured().flatMap(ApiServerConnection::bearerToken));
      HttpClient http = session.loop().owner().createHttpClient(clientOptions());
      URI given = flags.address().orElse(null);
      connection =
          given == null
              ? throughForward(http, token)
              : new Connection(http, given, given.toString(), token);
    }
    return connection;
  }

  private Connection throughForward(HttpClient http, Optional<String> token)
      throws InterruptedException {
    OperatorPod pod = OperatorPod.find(session, flags.operatorNamespace);
    // fabric8 logs a refused connection with a stack trace. It is reported here in one line.
    ((Logger) LoggerFactory.getLogger("io.fabric8.kubernetes.client.dsl.internal"))
        .setLevel(Level.OFF);
    forward = session.server().forward(flags.operatorNamespace, pod.name(), pod.port());
    URI address =
        URI.create(
            "http://"
                + NetUtil.toSocketAddressString(
                    forward.address().getAddress().getHostAddress(), forward.address().getPort()));
    return new Connection(
        http, address, "the operator's pod " + flags.operatorNamespace + "/" + pod.name(), token);
  }

  private HttpClientOptions clientOptions() {
    HttpClientOptions options = new HttpClientOptions().setConnectTimeout(10_000);
    if (flags.authority == null) {
      return options;
    }
    try {
      return options.setTrustOptions(
          new PemTrustOptions().addCertValue(Buffer.buffer(Files.readAllBytes(flags.authority))));
    } catch (IOException e) {
      throw new StartupException("cannot read the authority " + flags.authority, e);
    }
  }

  @Override
  public void close() {
    if (forward != null) {
      forward.close();
    }
  }
}
