package io.coxswain.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.Setting;
import io.coxswain.model.status.JobStatus;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.Plan;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stores one job's status. A verdict goes at once. A mere report waits for the pods that are being
 * created and for the report before it, so that a job which starts costs one write.
 */
public final class StatusWriter {
  private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(1);
  private static final Duration LONGEST_DEFERRAL = Duration.ofSeconds(2);

  /** In a burst, other jobs' pods matter more, and a report is soon out of date anyway. */
  private static final Duration LONGEST_IN_BURST = Duration.ofSeconds(30);

  private final OperatorContext operator;
  private final Runnable wake;
  private final Backoff backoff = new Backoff();
  private long refusedVersion = -1;
  private boolean refusalTold;
  private Instant savedAt = Instant.EPOCH;
  private @Nullable Instant unsavedSince;
  private @Nullable Instant heldSince;

  StatusWriter(OperatorContext operator, Runnable wake) {
    this.operator = operator;
    this.wake = wake;
  }

  /** When a plan's status should be written, unless it is stored already. */
  Optional<Instant> dueAt(Job job, Plan plan, boolean hasActions, Instant now) {
    if (plan.status().equals(job.status())) {
      unsavedSince = null;
      heldSince = null;
      return Optional.empty();
    }
    // A job with pods and no status at all looks unserved, so its first waits for one batch only.
    boolean isFirstBatch =
        hasActions && unsavedSince == null && job.status().conditions().isEmpty();
    boolean yields = isFirstBatch || (hasActions && !job.status().conditions().isEmpty());
    unsavedSince = requireNonNullElse(unsavedSince, now);
    // If the wait for that batch counted, all the reports of a burst would fall due together.
    heldSince = isFirstBatch ? null : requireNonNullElse(heldSince, now);
    // After a conflict, the newer version that caused it ends the wait.
    Instant retryAt = job.version() == refusedVersion ? backoff.retryAt() : now;
    if (plan.mustStoreFirst()) {
      return Optional.of(retryAt);
    }
    Instant overdue = requireNonNullElse(heldSince, now).plus(LONGEST_IN_BURST);
    if (operator.queue().isCongested() && now.isBefore(overdue)) {
      operator.queue().inLull(wake);
      return Optional.of(overdue);
    }
    return Optional.of(
        Collections.max(
            List.of(
                retryAt,
                savedAt.plus(BETWEEN_REPORTS),
                yields ? unsavedSince.plus(LONGEST_DEFERRAL) : now)));
  }

  /** Returns whether the status was stored. It is not if anybody has changed the job meanwhile. */
  Future<Boolean> save(Job job, JobStatus status) {
    return operator
        .queue()
        .send(
            job.id().key(),
            FairRequestQueue.Stage.UNDER_WAY,
            request(job.id(), job.version(), () -> Json.MAPPER.valueToTree(status), ""))
        .map(
            response -> {
              if (response.ok()) {
                saved(job, status, ApiPaths.versionOf(response.json(FieldFilter.IDENTITY)));
              } else {
                refused(job, response);
              }
              return response.ok();
            });
  }

  /** Strict, since a CRD that silently dropped our records would have failures counted twice. */
  public static ApiRequest request(
      JobId job, long version, Supplier<JsonNode> status, String parameters) {
    return ApiRequest.put(
            ApiPaths.object(job.kind(), job.namespace(), job.name())
                + "/status?fieldValidation=Strict"
                + parameters,
            () -> {
              ObjectNode body =
                  Json.object()
                      .put("apiVersion", job.kind().apiVersion())
                      .put("kind", job.kind().name());
              body.putObject("metadata")
                  .put("name", job.name())
                  .put("resourceVersion", Long.toString(version));
              return body.set("status", status.get());
            })
        .metadataOnly();
  }

  private void saved(Job job, JobStatus status, long version) {
    backoff.reset();
    refusalTold = false;
    savedAt = operator.now();
    unsavedSince = null;
    heldSince = null;
    if (status.state() != job.status().state() || job.status().conditions().isEmpty()) {
      LOG.info("{} is {}: {}", job.id(), Setting.spell(status.state()), status.cause());
    }
    if (operator.cache().job(job.id().uid()).isPresent()) {
      operator.cache().put(job.withStatus(status, version));
    }
  }

  private void refused(Job job, ApiResponse response) {
    refusedVersion = job.version();
    backoff.failed(operator.now());
    boolean routine =
        response.conflict()
            || response.notFound()
            || response.code() == 429
            || response.code() <= ApiResponse.NO_ANSWER;
    if (!routine && !refusalTold) {
      refusalTold = true;
      LOG.warn("Cannot store the status of {}; trying again: {}", job.id(), response.words());
    }
  }
}
