package io.coxswain.http.auth;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.http.HttpProblem;
import io.coxswain.http.auth.AccessReviewClient.User;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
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

/**
 * Authenticates callers by their Kubernetes bearer tokens, and shows them only the jobs that RBAC
 * allows.
 */
public final class TokenAuthenticator implements Authenticator {
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +([!-~]+) *");

  /**
   * The limit for one request, so that a list over many namespaces does not flood the API server.
   */
  private static final int MAX_CONCURRENT_REVIEWS = 8;

  private final AccessReviewClient reviews;

  public TokenAuthenticator(ApiClient api, Duration reviewCacheTtl) {
    this.reviews = new AccessReviewClient(api, reviewCacheTtl, System::nanoTime);
  }

  @Override
  public Future<Caller> authenticate(@Nullable String authorization, String address) {
    Matcher bearer = BEARER.matcher(requireNonNullElse(authorization, ""));
    if (!bearer.matches()) {
      return unauthorized("Send a Kubernetes token in the header Authorization: Bearer TOKEN.");
    }
    return reviews
        .reviewToken(bearer.group(1), address)
        .compose(
            user ->
                user.isPresent()
                    ? Future.succeededFuture(new TokenCaller(user.get()))
                    : unauthorized("Kubernetes does not accept this token. It may have expired."));
  }

  private static Future<Caller> unauthorized(String detail) {
    return Future.failedFuture(new HttpProblem(401, detail));
  }

  private final class TokenCaller implements Caller {
    private final User user;

    TokenCaller(User user) {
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
    public Future<Optional<String>> logAccessRefusal(String namespace) {
      String refusal = "%s may not get pods/log in the namespace %s.".formatted(name(), namespace);
      return reviews
          .allowsLogs(user, namespace)
          .map(allowed -> allowed ? Optional.empty() : Optional.of(refusal));
    }

    /**
     * Checks cluster-wide permission for each kind first, because that saves one review per
     * namespace.
     */
    @Override
    public Future<Predicate<JobScope>> mayListIn(Collection<JobScope> scopes) {
      Set<JobScope> allowed = new HashSet<>();
      Predicate<JobScope> covered =
          scope -> allowed.contains(scope.inAllNamespaces()) || allowed.contains(scope);
      return collectAllowed(scopes.stream().map(JobScope::inAllNamespaces).distinct(), allowed)
          .compose(unused -> collectAllowed(scopes.stream().filter(covered.negate()), allowed))
          .map(unused -> covered);
    }

    private Future<Void> collectAllowed(Stream<JobScope> scopes, Set<JobScope> allowed) {
      return Future.future(done -> reviewNextBatch(scopes.toList().iterator(), allowed, done));
    }

    /** Cached decisions complete at once, so they do not count towards the size of a batch. */
    private void reviewNextBatch(
        Iterator<JobScope> scopes, Set<JobScope> allowed, Promise<Void> done) {
      List<Future<Boolean>> pending = new ArrayList<>();
      while (scopes.hasNext() && pending.size() < MAX_CONCURRENT_REVIEWS) {
        JobScope scope = scopes.next();
        Future<Boolean> decision =
            reviews.allows(user, "list", scope, "").map(granted -> granted && allowed.add(scope));
        if (!decision.succeeded()) {
          pending.add(decision);
        }
      }
      if (pending.isEmpty()) {
        done.complete();
      } else {
        Future.all(pending)
            .onComplete(unused -> reviewNextBatch(scopes, allowed, done), done::fail);
      }
    }
  }
}
