package io.coxswain.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.settings.Setting;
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
 * Decides when one job's status is written, and writes it. A status with a verdict is written at
 * once. A report, which is a status that only shows progress, waits for the pods that are being
 * created and keeps its distance from the previous write. That way, starting a small job costs one
 * write. The operator's event loop owns it.
 */
public final class StatusWriter {
  private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

  /** The longest that a report waits for the writes to its own job's children. */
  private static final Duration MAX_WAIT_FOR_ACTIONS = Duration.ofSeconds(2);

  /**
   * The longest that a report waits while the request queue is congested. Other jobs' pods matter
   * more then, and the report would soon be out of date anyway.
   */
  private static final Duration MAX_WAIT_IN_BURST = Duration.ofSeconds(30);

  private final OperatorContext operator;
  private final Runnable wake;
  private final Backoff backoff = new Backoff();
  private long refusedVersion = -1;
  private boolean refusalLogged;
  private Instant savedAt = Instant.EPOCH;

  /** Since when the planned status has differed from the stored one. */
  private @Nullable Instant unsavedSince;

  StatusWriter(OperatorContext operator, Runnable wake) {
    this.operator = operator;
    this.wake = wake;
  }

  /** Returns when a plan's status should be written, or empty if it is stored already. */
  Optional<Instant> dueAt(Job job, Plan plan, boolean hasActions, Instant now) {
    if (plan.status().equals(job.status())) {
      unsavedSince = null;
      return Optional.empty();
    }
    // A job with no status looks as if no operator served it. So its first status never waits for
    // other jobs, and waits for its own pods only if one turn in the queue creates them.
    boolean isFirst = job.status().conditions().isEmpty();
    boolean waitsForActions =
        hasActions && (!isFirst || (unsavedSince == null && fitsInOneTurn(plan)));
    unsavedSince = requireNonNullElse(unsavedSince, now);
    // The back-off applies only to the version that was refused. After a conflict, it ends as soon
    // as the watch brings the newer version.
    Instant retryAt = job.version() == refusedVersion ? backoff.retryAt() : now;
    if (plan.mustStoreFirst()) {
      return Optional.of(retryAt);
    }
    Instant overdue = unsavedSince.plus(MAX_WAIT_IN_BURST);
    if (!isFirst && operator.queue().isCongested() && now.isBefore(overdue)) {
      operator.queue().runAfterBurst(wake);
      return Optional.of(overdue);
    }
    return Optional.of(
        Collections.max(
            List.of(
                retryAt,
                savedAt.plus(operator.timings().reportInterval()),
                waitsForActions ? unsavedSince.plus(MAX_WAIT_FOR_ACTIONS) : now)));
  }

  /**
   * Writes the status, and returns whether it was stored. The server refuses it if anybody has
   * changed the job since this version.
   */
  Future<Boolean> save(Job job, Plan plan) {
    JobStatus status = plan.status();
    return operator
        .queue()
        .send(
            job.id().key(),
            priorityOf(job, plan),
            request(job.id(), job.version(), () -> beginWrite(job, status), ""))
        .map(
            response -> {
              operator.cache().statusWrites().end(job);
              if (response.ok()) {
                saved(job, status, ApiPaths.versionOf(response.json(FieldFilter.IDENTITY)));
              } else {
                refused(job, response);
              }
              return response.ok();
            });
  }

  /**
   * Builds a status write. It asks for strict validation, because a CRD that silently dropped our
   * fields would make us count failures twice.
   *
   * @param parameters more query parameters, each starting with an ampersand
   */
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

  private static boolean fitsInOneTurn(Plan plan) {
    return plan.actions().stream().filter(action -> action.kind() == ChildKind.POD).count()
        <= FairRequestQueue.REQUESTS_PER_TURN;
  }

  /**
   * A first report belongs to its job's start. As urgent work, a burst's would delay recoveries.
   */
  private static FairRequestQueue.Priority priorityOf(Job job, Plan plan) {
    if (plan.mustStoreFirst() || !job.status().conditions().isEmpty()) {
      return FairRequestQueue.Priority.URGENT;
    }
    return plan.status().recovery().attempt().launched().isEmpty()
        ? FairRequestQueue.Priority.BULK
        : FairRequestQueue.Priority.BULK_CONTINUED;
  }

  private JsonNode beginWrite(Job job, JobStatus status) {
    JsonNode json = FrameworkRegistry.of(job.id().kind()).statusFormat().write(status);
    if (keepsWorkload(job, status)) {
      operator.cache().statusWrites().begin(job, status, json);
    }
    return json;
  }

  /**
   * A new snapshot changes the workload, so the job must be read again when the watch brings it.
   */
  private static boolean keepsWorkload(Job job, JobStatus status) {
    return status.recovery().snapshot().equals(job.status().recovery().snapshot());
  }

  private void saved(Job job, JobStatus status, long version) {
    backoff.reset();
    refusalLogged = false;
    savedAt = operator.now();
    unsavedSince = null;
    if (status.state() != job.status().state() || job.status().conditions().isEmpty()) {
      LOG.info("{} is {}: {}", job.id(), Setting.spell(status.state()), status.cause());
    }
    if (keepsWorkload(job, status) && operator.cache().job(job.id().uid()).isPresent()) {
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
    if (!routine && !refusalLogged) {
      refusalLogged = true;
      LOG.warn("Cannot store the status of {}; trying again: {}", job.id(), response.message());
    }
  }
}
