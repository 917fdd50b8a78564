package io.coxswain.http.auth;

import io.coxswain.model.Job;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An authenticated caller of the API, and what they may see. If a permission cannot be checked, the
 * future fails: access is never granted by default.
 */
public interface Caller {
  String name();

  /**
   * Completes with a test for the jobs that the caller may list. The test may reject any job
   * outside the given scopes.
   */
  default Future<Predicate<Job>> mayList(Collection<JobScope> scopes) {
    return mayListIn(scopes).map(allowed -> job -> allowed.test(JobScope.of(job)));
  }

  /**
   * Completes with a test for the scopes in which the caller may list jobs. The test may reject any
   * scope other than the given ones.
   */
  Future<Predicate<JobScope>> mayListIn(Collection<JobScope> scopes);

  Future<Boolean> mayGet(JobScope scope, String job);

  /**
   * Completes with empty if the caller may read pod logs in the namespace, and otherwise with a
   * sentence that names the missing permission.
   */
  Future<Optional<String>> logAccessRefusal(String namespace);
}
