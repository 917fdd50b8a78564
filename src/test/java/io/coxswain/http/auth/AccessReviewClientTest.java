package io.coxswain.http.auth;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.http.HttpProblem;
import io.coxswain.http.HttpTimings;
import io.coxswain.http.auth.AccessReviewClient.User;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.ResourceKind;
import io.coxswain.testing.Manifests;
import io.coxswain.text.Json;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The fake API server accepts the token and the user named "good" at once. It leaves all other
 * reviews unanswered until the test refuses them.
 */
class AccessReviewClientTest {
  private static final String PROXY = "192.0.2.1";
  private static final Duration CACHE_TTL = HttpTimings.DEFAULT.reviewCacheTtl();

  private final Deque<Promise<ApiResponse>> unanswered = new ArrayDeque<>();
  private long now;
  private final AccessReviewClient reviews =
      new AccessReviewClient(this::answer, CACHE_TTL, () -> now);

  @Test
  void aNewTokenBehindWrongOnesFromItsOwnAddressWaitsAndIsAccepted() {
    flood(500);
    Future<Optional<User>> good = reviews.reviewToken("good", PROXY);
    assertThat(unanswered).hasSize(64);

    refuseAll();

    assertThat(good.result()).isPresent();
  }

  @Test
  void aTokenThatWasAcceptedBeforeDoesNotWaitEvenWhenTheQueueIsFull() {
    reviews.reviewToken("good", PROXY);
    now += CACHE_TTL.toNanos();

    List<Future<Optional<User>>> wrong = flood(5_000);

    assertThat(wrong.get(4_999).cause()).isInstanceOf(HttpProblem.class);
    assertThat(reviews.reviewToken("good", PROXY).result()).isPresent();
  }

  @Test
  void reviewsThatHaveWaitedLongAreNotSent() {
    List<Future<Optional<User>>> wrong = flood(65);
    now += CACHE_TTL.toNanos();

    refuseAll();

    assertThat(wrong.get(64).cause()).hasMessageContaining("Too many callers");
  }

  @Test
  void oneUsersReviewsDoNotDelayAnothers() {
    JobScope scope = new JobScope(ResourceKind.kubeflow("TFJob"), "ml");
    for (int count = 0; count < 5_000; count++) {
      reviews.allows(new User("busy", "{}"), "get", scope, "job-" + count);
    }

    User good = new User("good", "{\"user\": \"good\"}");
    assertThat(reviews.allows(good, "get", scope, "job").result()).isTrue();
  }

  private List<Future<Optional<User>>> flood(int tokens) {
    return IntStream.range(0, tokens)
        .mapToObj(n -> reviews.reviewToken("wrong-" + n, PROXY))
        .toList();
  }

  private void refuseAll() {
    while (!unanswered.isEmpty()) {
      unanswered.remove().complete(ApiResponse.of(201, "{}"));
    }
  }

  private Future<ApiResponse> answer(ApiRequest request) {
    if (Json.write(request.body().get()).contains("\"good\"")) {
      String yes = "{'status': {'allowed': true, 'authenticated': true, 'user': {}}}";
      return Future.succeededFuture(ApiResponse.of(201, Json.write(Manifests.json(yes))));
    }
    unanswered.add(Promise.promise());
    return unanswered.getLast().future();
  }
}
