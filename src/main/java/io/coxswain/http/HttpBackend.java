package io.coxswain.http;

import io.coxswain.cache.JobCache;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.model.RetentionPolicy;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * What the HTTP server shows, and whom it asks about callers.
 *
 * @param ready whether the cache is full
 * @param stuck whether a watch has stopped
 * @param outages a sentence for each thing that should be served and is not
 */
public record HttpBackend(
    JobCache cache,
    RetentionPolicy retention,
    ApiClient api,
    BooleanSupplier ready,
    BooleanSupplier stuck,
    Supplier<List<String>> outages) {
  static final String NOT_READY = "The operator is starting or stopping.";
}
