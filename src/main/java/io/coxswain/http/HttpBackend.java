package io.coxswain.http;

import io.coxswain.cache.JobCache;
import io.coxswain.history.History;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.model.RetentionPolicy;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The parts of the operator that the HTTP server reads from.
 *
 * @param api used to review callers' tokens and permissions, and to read saved logs and the
 *     certificate's Secret
 * @param ready whether the cache has synced and the operator is not stopping
 * @param connected whether the watches on jobs and pods are up, so that the cache is current
 * @param stuck whether a watch has stopped making progress
 * @param outages one sentence for each kind of job, or set of shards, that should be served but is
 *     not
 */
public record HttpBackend(
    JobCache cache,
    RetentionPolicy retention,
    ApiClient api,
    BooleanSupplier ready,
    BooleanSupplier connected,
    BooleanSupplier stuck,
    Supplier<List<String>> outages,
    RunLogReader logs,
    Optional<History> history) {
  static final String NOT_READY = "The operator is starting or stopping.";
}
