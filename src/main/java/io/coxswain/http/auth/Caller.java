package io.coxswain.http.auth;

import io.coxswain.model.Job;
import io.coxswain.view.JobScope;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;

/** Someone who asks for jobs. A question that cannot be answered fails, and never means yes. */
public interface Caller {
  String name();

  /** Which jobs of these scopes the caller may see. It may refuse any job of another scope. */
  Future<Predicate<Job>> mayList(Collection<JobScope> scopes);

  Future<Boolean> mayGet(JobScope scope, String job);

  /** A sentence that names the right to logs that the caller lacks, or nothing if they have it. */
  Future<Optional<String>> whyNoLogs(String namespace);
}
