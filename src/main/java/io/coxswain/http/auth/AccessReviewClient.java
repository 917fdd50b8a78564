package io.coxswain.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.http.HttpProblem;
import io.coxswain.http.VertxAsyncCache;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairTaskQueue;
import io.coxswain.model.ChildKind;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends TokenReviews and SubjectAccessReviews to the API server, and caches their results briefly.
 * Reviews are queued fairly, so that one caller cannot lock the others out. The operator's event
 * loop owns it.
 */
final class AccessReviewClient {
  private static final Logger LOG = LoggerFactory.getLogger(AccessReviewClient.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final int MAX_TOKENS = 2_000;
  private static final int MAX_CACHED_DECISIONS = 50_000;

  /**
   * A user that the API server has authenticated.
   *
   * @param subject the user's name, UID, groups and extra fields, as the JSON that a
   *     SubjectAccessReview takes
   */
  record User(String name, String subject) {}

  /** What a SubjectAccessReview asks about. An empty namespace or job name means all of them. */
  private record AccessRequest(
      User user, String verb, JobScope scope, String subresource, String job) {}

  private final ThreadOwner owner = new ThreadOwner();
  private final ApiClient api;
  private final LongSupplier nanoTime;
  private final VertxAsyncCache<String, Optional<User>> usersByTokenDigest;
  private final VertxAsyncCache<AccessRequest, Boolean> decisions;

  /**
   * Fair by IP address, because nothing else is known about a caller before the token is reviewed.
   */
  private final FairTaskQueue newTokenReviews = new FairTaskQueue(256, 64, 4_096);

  /** Fair by user name. */
  private final FairTaskQueue accessReviews = new FairTaskQueue(512, 64, 4_096);

  /**
   * The digests of the tokens that passed their last review, oldest first. Their next review skips
   * the queue, so a flood of invalid tokens cannot delay callers who are already signed in.
   */
  private final Set<String> acceptedTokens = new LinkedHashSet<>();

  private boolean failing;

  AccessReviewClient(ApiClient api, Duration cacheTtl, LongSupplier nanoTime) {
    this.api = api;
    this.nanoTime = nanoTime;
    this.usersByTokenDigest = new VertxAsyncCache<>(MAX_TOKENS, cacheTtl, nanoTime);
    this.decisions = new VertxAsyncCache<>(MAX_CACHED_DECISIONS, cacheTtl, nanoTime);
  }

  /** Completes with the user that the token belongs to, or empty if the API server rejects it. */
  Future<Optional<User>> reviewToken(String token, String address) {
    assert owner.isCurrent();
    String digest = digest(token);
    Supplier<Future<Optional<User>>> review =
        () ->
            review("authentication.k8s.io", "TokenReview", Json.object().put("token", token))
                .map(status -> trackAcceptance(digest, userIn(status)));
    return usersByTokenDigest.get(
        digest,
        () ->
            acceptedTokens.contains(digest)
                ? review.get()
                : enqueue(newTokenReviews, address, review));
  }

  Future<Boolean> allows(User user, String verb, JobScope scope, String job) {
    return allows(new AccessRequest(user, verb, scope, "", job));
  }

  /** Whether the user may read the log of every pod in the namespace. */
  Future<Boolean> allowsLogs(User user, String namespace) {
    return allows(
        new AccessRequest(user, "get", new JobScope(ChildKind.POD.kind(), namespace), "log", ""));
  }

  private Future<Boolean> allows(AccessRequest request) {
    assert owner.isCurrent();
    return decisions.get(
        request,
        () ->
            enqueue(
                    accessReviews,
                    request.user().name(),
                    () -> review("authorization.k8s.io", "SubjectAccessReview", specOf(request)))
                .map(status -> status.path("allowed").asBoolean(false)));
  }

  private Optional<User> trackAcceptance(String digest, Optional<User> user) {
    acceptedTokens.remove(digest);
    if (user.isPresent()) {
      acceptedTokens.add(digest);
    }
    if (acceptedTokens.size() > MAX_TOKENS) {
      acceptedTokens.remove(acceptedTokens.iterator().next());
    }
    return user;
  }

  /**
   * A review that has been queued for too long is not sent, because its caller has probably given
   * up.
   */
  private <T> Future<T> enqueue(FairTaskQueue queue, String key, Supplier<Future<T>> review) {
    long queuedAt = nanoTime.getAsLong();
    return queue
        .submit(
            key,
            () ->
                nanoTime.getAsLong() - queuedAt < TIMEOUT.toNanos()
                    ? review.get()
                    : Future.<T>failedFuture(tooManyRequests()))
        .recover(
            cause ->
                Future.failedFuture(
                    cause instanceof RejectedExecutionException ? tooManyRequests() : cause));
  }

  private static HttpProblem tooManyRequests() {
    return new HttpProblem(429, "Too many callers are being checked at once. Try again.");
  }

  /** Creates a review of the given kind, and completes with its {@code status}. */
  private Future<JsonNode> review(String group, String kind, ObjectNode spec) {
    ObjectNode review =
        Json.object().put("apiVersion", group + "/v1").put("kind", kind).set("spec", spec);
    String path = "/apis/" + group + "/v1/" + kind.toLowerCase(Locale.ROOT) + "s";
    return api.send(ApiRequest.post(path, () -> review).withTimeout(TIMEOUT))
        .map(response -> statusOf(kind, response));
  }

  private JsonNode statusOf(String kind, ApiResponse response) {
    assert owner.isCurrent();
    if (!response.ok() && !failing) {
      LOG.warn("Refusing HTTP callers, because a {} failed: {}", kind, response.message());
    }
    failing = !response.ok();
    if (failing) {
      throw new HttpProblem(
          503,
          "The operator cannot check your access, because a %s failed. Its log has the cause."
              .formatted(kind));
    }
    return response.json().path("status");
  }

  private static Optional<User> userIn(JsonNode status) {
    if (!status.path("authenticated").asBoolean(false)
        || !(status.path("user") instanceof ObjectNode user)) {
      return Optional.empty();
    }
    String name = Json.text(user, "username");
    return Optional.of(
        new User(name, Json.write(user.retain("uid", "groups", "extra").put("user", name))));
  }

  private static ObjectNode specOf(AccessRequest request) {
    ResourceKind kind = request.scope().kind();
    ObjectNode spec = (ObjectNode) Json.parse(request.user().subject());
    spec.putObject("resourceAttributes")
        .put("verb", request.verb())
        .put("group", kind.group())
        .put("version", kind.version())
        .put("resource", kind.plural())
        .put("subresource", request.subresource())
        .put("namespace", request.scope().namespace())
        .put("name", request.job());
    return spec;
  }

  /** Only digests are cached. They are small, and useless to someone who reads a heap dump. */
  private static String digest(String token) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
