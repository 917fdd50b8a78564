package io.coxswain.http.auth;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.http.HttpProblem;
import io.coxswain.http.auth.AccessReviewClient.User;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.model.Job;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets the bearer of a Kubernetes token see the jobs that Kubernetes would show them. */
public final class TokenAuthenticator implements Authenticator {
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +([!-~]+) *");

  /** For one request, so that a user of a cluster with many namespaces cannot flood it. */
  private static final int REVIEWS_AT_ONCE = 8;

  private final AccessReviewClient reviews;

  public TokenAuthenticator(ApiClient api) {
    this.reviews = new AccessReviewClient(api, System::nanoTime);
  }

  @Override
  public Future<Caller> identify(@Nullable String authorization, String address) {
    Matcher bearer = BEARER.matcher(requireNonNullElse(authorization, ""));
    if (!bearer.matches()) {
      return refuse("Send a Kubernetes token in the header Authorization: Bearer TOKEN.");
    }
    return reviews
        .ownerOf(bearer.group(1), address)
        .compose(
            owner ->
                owner.isPresent()
                    ? Future.succeededFuture(new Bearer(owner.get()))
                    : refuse("Kubernetes does not accept this token. It may have expired."));
  }

  private static Future<Caller> refuse(String detail) {
    return Future.failedFuture(new HttpProblem(401, detail));
  }

  private final class Bearer implements Caller {
    private final User user;

    Bearer(User user) {
      this.user = user;
    }

    @Override
    public String name() {
      return user.name();
    }

    @Override
    public Future<Boolean> mayGet(JobScope scope, String job) {
      return reviews.allows(user, "get", scope, job);
    }

    @Override
    public Future<Optional<String>> whyNoLogs(String namespace) {
      String refusal = "%s may not get pods/log in the namespace %s.".formatted(name(), namespace);
      return reviews
          .allowsLogs(user, namespace)
          .map(allowed -> allowed ? Optional.empty() : Optional.of(refusal));
    }

    /** A right to a kind in the whole cluster spares the question for each namespace. */
    @Override
    public Future<Predicate<Job>> mayList(Collection<JobScope> scopes) {
      Set<JobScope> allowed = new HashSet<>();
      Predicate<JobScope> covered =
          scope -> allowed.contains(scope.everywhere()) || allowed.contains(scope);
      return collect(scopes.stream().map(JobScope::everywhere).distinct(), allowed)
          .compose(unused -> collect(scopes.stream().filter(covered.negate()), allowed))
          .map(unused -> job -> covered.test(JobScope.of(job)));
    }

    private Future<Void> collect(Stream<JobScope> scopes, Set<JobScope> allowed) {
      return Future.future(done -> askOn(scopes.toList().iterator(), allowed, done));
    }

    private void askOn(Iterator<JobScope> scopes, Set<JobScope> allowed, Promise<Void> done) {
      List<Future<Boolean>> open = new ArrayList<>();
      while (scopes.hasNext() && open.size() < REVIEWS_AT_ONCE) {
        JobScope scope = scopes.next();
        Future<Boolean> answer =
            reviews.allows(user, "list", scope, "").map(yes -> yes && allowed.add(scope));
        if (!answer.succeeded()) {
          open.add(answer);
        }
      }
      if (open.isEmpty()) {
        done.complete();
      } else {
        Future.all(open).onComplete(unused -> askOn(scopes, allowed, done), done::fail);
      }
    }
  }
}
