package io.coxswain.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.http.HttpProblem;
import io.coxswain.http.VertxAsyncCache;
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

/** Asks the API server whose a token is, and what that user may do. It belongs to one loop. */
public final class AccessReviewClient {
  private static final Logger LOG = LoggerFactory.getLogger(AccessReviewClient.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** How long an answer is kept, and so how long a caller keeps a right that was taken away. */
  public static final Duration LIFETIME = Duration.ofSeconds(10);

  private static final int MAX_TOKENS = 2_000;

  /**
   * A user as Kubernetes knows them.
   *
   * @param subject the fields that name them in a SubjectAccessReview, as JSON
   */
  record User(String name, String subject) {}

  /** An empty namespace or job means all. */
  private record Question(User user, String verb, JobScope scope, String subresource, String job) {}

  private final ApiClient api;
  private final LongSupplier nanoTime;
  private final VertxAsyncCache<String, Optional<User>> users;
  private final VertxAsyncCache<Question, Boolean> rights;

  /** Keyed by the caller's address, which is all that is known before the review. */
  private final FairTaskQueue newTokens = new FairTaskQueue(256, 64, 4_096);

  /** Keyed by user. */
  private final FairTaskQueue rightReviews = new FairTaskQueue(512, 64, 4_096);

  /** The digests of tokens that passed their last review, oldest first. These never queue. */
  private final Set<String> accepted = new LinkedHashSet<>();

  private boolean failing;

  AccessReviewClient(ApiClient api, LongSupplier nanoTime) {
    this.api = api;
    this.nanoTime = nanoTime;
    this.users = new VertxAsyncCache<>(MAX_TOKENS, LIFETIME, nanoTime);
    this.rights = new VertxAsyncCache<>(50_000, LIFETIME, nanoTime);
  }

  Future<Optional<User>> ownerOf(String token, String address) {
    String digest = digest(token);
    Supplier<Future<Optional<User>>> review =
        () ->
            review("authentication.k8s.io", "TokenReview", Json.object().put("token", token))
                .map(status -> remember(digest, userIn(status)));
    return users.get(
        digest,
        () -> accepted.contains(digest) ? review.get() : inTurn(newTokens, address, review));
  }

  Future<Boolean> allows(User user, String verb, JobScope scope, String job) {
    return allows(new Question(user, verb, scope, "", job));
  }

  /** Whether the user may read the log of every pod in the namespace. */
  Future<Boolean> allowsLogs(User user, String namespace) {
    return allows(
        new Question(user, "get", new JobScope(ChildKind.POD.kind(), namespace), "log", ""));
  }

  private Future<Boolean> allows(Question question) {
    return rights.get(
        question,
        () ->
            inTurn(
                    rightReviews,
                    question.user().name(),
                    () -> review("authorization.k8s.io", "SubjectAccessReview", specOf(question)))
                .map(status -> status.path("allowed").asBoolean(false)));
  }

  private Optional<User> remember(String digest, Optional<User> owner) {
    accepted.remove(digest);
    if (owner.isPresent()) {
      accepted.add(digest);
    }
    if (accepted.size() > MAX_TOKENS) {
      accepted.remove(accepted.iterator().next());
    }
    return owner;
  }

  /** A review that has waited long is dropped, since its caller has probably given up. */
  private <T> Future<T> inTurn(FairTaskQueue queue, String key, Supplier<Future<T>> review) {
    long queued = nanoTime.getAsLong();
    return queue
        .submit(
            key,
            () ->
                nanoTime.getAsLong() - queued < TIMEOUT.toNanos()
                    ? review.get()
                    : Future.<T>failedFuture(tooMany()))
        .recover(
            cause ->
                Future.failedFuture(
                    cause instanceof RejectedExecutionException ? tooMany() : cause));
  }

  private static HttpProblem tooMany() {
    return new HttpProblem(429, "Too many callers are being checked at once. Try again.");
  }

  /** Completes with the review's status. */
  private Future<JsonNode> review(String group, String kind, ObjectNode spec) {
    ObjectNode review =
        Json.object().put("apiVersion", group + "/v1").put("kind", kind).set("spec", spec);
    String path = "/apis/" + group + "/v1/" + kind.toLowerCase(Locale.ROOT) + "s";
    return api.send(ApiRequest.post(path, () -> review).within(TIMEOUT))
        .map(response -> statusOf(kind, response));
  }

  private JsonNode statusOf(String kind, ApiResponse response) {
    if (!response.ok() && !failing) {
      LOG.warn("Refusing HTTP callers, because a {} failed: {}", kind, response.words());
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

  private static ObjectNode specOf(Question question) {
    ResourceKind kind = question.scope().kind();
    ObjectNode spec = (ObjectNode) Json.parse(question.user().subject());
    spec.putObject("resourceAttributes")
        .put("verb", question.verb())
        .put("group", kind.group())
        .put("version", kind.version())
        .put("resource", kind.plural())
        .put("subresource", question.subresource())
        .put("namespace", question.scope().namespace())
        .put("name", question.job());
    return spec;
  }

  /** What is remembered is small, and no use to someone who reads a heap dump. */
  private static String digest(String token) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
