package io.coxswain.history;

import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.status.FailureLog;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and writes the {@link FailureLog} objects of jobs. They are neither watched nor cached, so
 * they take no memory in the operator.
 *
 * <p>Its futures never fail. A result carries only the status code of an error, because the
 * server's message may quote the log.
 */
public final class FailureLogStore {
  public static final String CRD_MISSING =
      "the cluster lacks the CRD " + FailureLog.KIND.resource() + "; apply k8s/crds";

  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** Says how a request ended. */
  public enum Outcome {
    OK,
    NO_CRD,
    FORBIDDEN,
    /** Any other error. A retry may succeed. */
    FAILED
  }

  /**
   * Holds the result of a read or an update. The log is empty unless the outcome is {@code OK} and
   * the job has one.
   *
   * @param version the object's resourceVersion, or 0 if there is none
   */
  public record Result(Outcome outcome, int code, FailureLog log, long version) {}

  private final ApiClient api;

  public FailureLogStore(ApiClient api) {
    this.api = api;
  }

  public Future<Result> read(JobId job) {
    return send(ApiRequest.get(pathOf(job)))
        .map(
            response ->
                response.notFound() && response.isStatus()
                    ? new Result(Outcome.OK, response.code(), FailureLog.EMPTY, 0)
                    : resultOf(response));
  }

  /**
   * Reads, changes and writes a log. The write carries the version that was read, so that a
   * concurrent write causes a conflict and is not overwritten.
   */
  public Future<Result> update(JobId job, UnaryOperator<FailureLog> change) {
    return read(job)
        .compose(
            stored -> {
              FailureLog log = change.apply(stored.log());
              return stored.outcome() != Outcome.OK || log.equals(stored.log())
                  ? Future.succeededFuture(stored)
                  : write(job, log, stored.version());
            });
  }

  private Future<Result> write(JobId job, FailureLog log, long version) {
    ObjectNode object = manifest(job, log);
    if (version == 0) {
      String collection = ApiPaths.collection(FailureLog.KIND, job.namespace());
      return send(ApiRequest.post(collection, () -> object)).map(FailureLogStore::resultOf);
    }
    object.withObjectProperty("metadata").put("resourceVersion", Long.toString(version));
    return send(ApiRequest.put(pathOf(job), () -> object)).map(FailureLogStore::resultOf);
  }

  private Future<ApiResponse> send(ApiRequest request) {
    return api.send(request.withTimeout(TIMEOUT));
  }

  private static Result resultOf(ApiResponse response) {
    if (response.ok()) {
      JsonNode object = response.json();
      return new Result(
          Outcome.OK,
          response.code(),
          Json.read(object, FailureLog.class),
          ApiPaths.versionOf(object));
    }
    Outcome outcome = response.code() == 403 ? Outcome.FORBIDDEN : Outcome.FAILED;
    boolean lacksCrd = response.notFound() && !response.isStatus();
    return new Result(lacksCrd ? Outcome.NO_CRD : outcome, response.code(), FailureLog.EMPTY, 0);
  }

  private static ObjectNode manifest(JobId job, FailureLog log) {
    ObjectNode object = Json.MAPPER.valueToTree(log);
    object.put("apiVersion", FailureLog.KIND.apiVersion()).put("kind", FailureLog.KIND.name());
    ObjectNode metadata = object.putObject("metadata").put("name", FailureLog.nameOf(job));
    metadata.set("labels", Labels.of(job));
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", job.kind().apiVersion())
        .put("kind", job.kind().name())
        .put("name", job.name())
        .put("uid", job.uid())
        .put("controller", true);
    return object;
  }

  private static String pathOf(JobId job) {
    return ApiPaths.object(FailureLog.KIND, job.namespace(), FailureLog.nameOf(job));
  }
}
