package io.coxswain.api;

import io.coxswain.job.Job;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.function.Predicate;

/** Someone who asks for jobs. A question that cannot be answered fails, and never means yes. */
interface Caller {
  /** Whoever can reach the loopback address. */
  Caller LOCAL =
      new Caller() {
        @Override
        public String name() {
          return "local";
        }

        @Override
        public Future<Predicate<Job>> mayList(Collection<Scope> scopes) {
          return Future.succeededFuture(job -> true);
        }

        @Override
        public Future<Boolean> mayGet(Scope scope, String job) {
          return Future.succeededFuture(true);
        }
      };

  String name();

  /** Which jobs of these scopes the caller may see. It may refuse any job of another scope. */
  Future<Predicate<Job>> mayList(Collection<Scope> scopes);

  Future<Boolean> mayGet(Scope scope, String job);
}
