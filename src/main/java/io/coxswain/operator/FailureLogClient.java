package io.coxswain.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.job.ChildKind;
import io.coxswain.job.FailureLog;
import io.coxswain.job.FailureLog.Excerpt;
import io.coxswain.job.JobId;
import io.coxswain.job.LogText;
import io.coxswain.job.Words;
import io.coxswain.kube.Api;
import io.coxswain.kube.FailureLogStore;
import io.coxswain.kube.FailureLogStore.Outcome;
import io.coxswain.kube.FairQueue;
import io.coxswain.kube.LogTail;
import io.coxswain.kube.Permission;
import io.coxswain.kube.Reply;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and stores the logs of failed containers for all jobs, on the operator's event loop. Its
 * reads never queue behind those for stalls. Its writes bypass the write window, where a refusal
 * would withdraw the job's other writes.
 */
final class FailureLogClient {
  private static final Logger LOG = LoggerFactory.getLogger(FailureLogClient.class);
  private static final String NOT_KEPT = "The logs of failed containers are not kept: {}";

  /** A kubelet that has lost a log answers with status 200 and this in place of it. */
  private static final String LOG_LOST = "unable to retrieve container logs for ";

  private final Api api;
  private final LogTail tail;
  private final FailureLogStore store;

  /** Keyed by node, so that a dead kubelet delays only the reads of its own pods. */
  private final FairQueue reads = new FairQueue(128, 8, 10_000);

  private final FairQueue writes = new FairQueue(16, 8, 1_000);
  private final Set<Outcome> reported = EnumSet.noneOf(Outcome.class);

  FailureLogClient(Api api, LogTail tail) {
    this.api = api;
    this.tail = tail;
    this.store = new FailureLogStore(api);
  }

  /** Warns of a missing CRD or right before a log is lost to it. It never fails the start. */
  Future<Void> warnIfUnusable(String namespace) {
    List<Permission> wanted =
        new ArrayList<>(Permission.to(FailureLog.KIND, namespace, "get", "create", "update"));
    wanted.add(new Permission("get", ChildKind.POD.kind(), "log", namespace));
    return api.send(Request.get(Resources.group(FailureLog.KIND)))
        .andThen(
            discovery -> {
              if (discovery.result().notFound()) {
                reportOnce(Outcome.NO_CRD, FailureLogStore.CRD_MISSING);
              }
            })
        .compose(unused -> Permission.missing(api, wanted))
        .andThen(
            missing -> {
              if (missing.succeeded() && !missing.result().isEmpty()) {
                reportOnce(
                    Outcome.FORBIDDEN, "this account may not " + Words.anyOf(missing.result()));
              }
            })
        .<Void>mapEmpty()
        .otherwiseEmpty();
  }

  /** Completes with the printable end of the log, which is empty if it cannot be read. */
  Future<String> read(JobId job, FailedContainer failed) {
    Excerpt source = failed.excerpt();
    return reads
        .submit(
            source.node(),
            () -> tail.read(job.namespace(), source.pod(), source.container(), failed.previous()))
        .otherwise(full -> Reply.of(429, ""))
        .map(
            reply -> {
              if (!reply.ok()) {
                LOG.info(
                    "Cannot read the log of the failed pod {} of {}: {}",
                    source.pod(),
                    job,
                    describe(reply.code()));
                return "";
              }
              String log = reply.body().toString(UTF_8);
              return log.startsWith(LOG_LOST) ? "" : LogText.tail(log, FailureLog.MAX_BYTES);
            });
  }

  /** Completes with false if the excerpts were not stored, but another try may succeed. */
  Future<Boolean> save(JobId job, List<Excerpt> excerpts, boolean gang) {
    return writes
        .submit(job.namespace(), () -> store.update(job, log -> log.with(excerpts, gang)))
        .map(
            result -> {
              switch (result.outcome()) {
                case OK -> reported.clear();
                case NO_CRD -> reportOnce(Outcome.NO_CRD, FailureLogStore.CRD_MISSING);
                case FORBIDDEN ->
                    reportOnce(
                        Outcome.FORBIDDEN,
                        "this account may not write %s in %s"
                            .formatted(FailureLog.KIND.resource(), job.namespace()));
                case FAILED ->
                    LOG.debug("Cannot store a log of {}: {}", job, describe(result.code()));
              }
              return result.outcome() != Outcome.FAILED;
            })
        .otherwise(false);
  }

  private void reportOnce(Outcome outcome, String cause) {
    if (reported.add(outcome)) {
      LOG.warn(NOT_KEPT, cause);
    }
  }

  /** The server's own words are left out, because they may quote the log. */
  private static String describe(int code) {
    return code <= Reply.NO_ANSWER ? "no answer in time" : "HTTP status " + code;
  }
}
