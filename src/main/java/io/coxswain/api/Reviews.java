package io.coxswain.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.job.Json;
import io.coxswain.job.Kind;
import io.coxswain.kube.Api;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.vertx.core.Future;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks the API server whose a token is, and what that user may do. It belongs to one loop. */
final class Reviews {
  private static final Logger LOG = LoggerFactory.getLogger(Reviews.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * A user as Kubernetes knows them.
   *
   * @param subject the fields that name them in a SubjectAccessReview, as JSON
   */
  record User(String name, String subject) {}

  /** An empty namespace or job means all. */
  private record Question(User user, String verb, Scope scope, String job) {}

  private final Api api;
  private final Memo<String, Optional<User>> users = new Memo<>(2_000, 64, System::nanoTime);
  private final Memo<Question, Boolean> rights = new Memo<>(50_000, 512, System::nanoTime);
  private boolean failing;

  Reviews(Api api) {
    this.api = api;
  }

  Future<Optional<User>> ownerOf(String token) {
    return users.get(
        digest(token),
        () ->
            review("authentication.k8s.io", "TokenReview", Json.object().put("token", token))
                .map(Reviews::userIn));
  }

  Future<Boolean> allows(User user, String verb, Scope scope, String job) {
    Question question = new Question(user, verb, scope, job);
    return rights.get(
        question,
        () ->
            review("authorization.k8s.io", "SubjectAccessReview", specOf(question))
                .map(status -> status.path("allowed").asBoolean(false)));
  }

  /** Completes with the review's status. */
  private Future<JsonNode> review(String group, String kind, ObjectNode spec) {
    ObjectNode review =
        Json.object().put("apiVersion", group + "/v1").put("kind", kind).set("spec", spec);
    String path = "/apis/" + group + "/v1/" + kind.toLowerCase(Locale.ROOT) + "s";
    return api.send(Request.post(path, () -> review).within(TIMEOUT))
        .map(reply -> statusOf(kind, reply));
  }

  private JsonNode statusOf(String kind, Reply reply) {
    if (!reply.ok() && !failing) {
      LOG.warn("Refusing HTTP callers, because a {} failed: {}", kind, reply.words());
    }
    failing = !reply.ok();
    if (failing) {
      throw new HttpProblem(
          503,
          "The operator cannot check your access, because a %s failed. Its log has the cause."
              .formatted(kind));
    }
    return reply.json().path("status");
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
    Kind kind = question.scope().kind();
    ObjectNode spec = (ObjectNode) Json.parse(question.user().subject());
    spec.putObject("resourceAttributes")
        .put("verb", question.verb())
        .put("group", kind.group())
        .put("version", kind.version())
        .put("resource", kind.plural())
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
