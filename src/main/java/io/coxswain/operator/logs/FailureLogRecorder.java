package io.coxswain.operator.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.diagnosis.ErrorFinder;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.history.JobHistory;
import io.coxswain.plan.Plan;
import io.coxswain.text.Durations;
import io.coxswain.text.LogSanitizer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves the logs of one job's failed containers in the background. It works from the pods' states
 * alone, so an operator that takes the job over saves whatever the previous one missed. The
 * operator's event loop owns it.
 */
public final class FailureLogRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(FailureLogRecorder.class);

  private static final int MAX_TRIES = 6;

  /** A request for a log. Its excerpt is empty if the log could not be read. */
  private record Read(Future<Optional<Excerpt>> excerpt, Instant deadline) {}

  /** A log that is being read or stored. */
  private record Capture(String pod, boolean previous, Instant deadline) {}

  private final OperatorContext operator;
  private final FailureLogClient client;
  private final JobId id;
  private final Runnable wake;

  /**
   * What would be stored if every log could be read. Only the logs that it has room for are
   * requested.
   */
  private FailureLog wanted = FailureLog.EMPTY;

  private final Set<FailedContainer> requested = new HashSet<>();
  private final Map<LogRequest, Read> reads = new HashMap<>();
  private final List<Capture> inProgress = new ArrayList<>();
  private Future<?> lastSave = Future.succeededFuture();
  private @Nullable Instant waitingSince;

  public FailureLogRecorder(
      OperatorContext operator, FailureLogClient client, JobId id, Runnable wake) {
    this.operator = operator;
    this.client = client;
    this.id = id;
    this.wake = wake;
  }

  /** Starts to save the logs of containers that have failed since the last pass. */
  public void observe(Job job, Plan plan, List<ChildResource> children) {
    operator.history().captureLogs(job, plan.status(), children).forEach(this::awaitRead);
    if (job.isUnmanaged() || plan.status().state() == JobState.SUCCEEDED) {
      return;
    }
    List<FailedContainer> failed = FailedContainer.findAll(job, plan, children);
    if (failed.isEmpty()) {
      return;
    }
    wanted = wanted.with(failed.stream().map(FailedContainer::excerpt).toList(), job.isGang());
    requested.removeIf(old -> wanted.excerpts().noneMatch(old.excerpt()::isSameRun));
    reads.keySet().retainAll(requested.stream().map(FailedContainer::log).toList());
    for (FailedContainer container : failed) {
      // A run is read a second time once it has become the previous run. The container may have
      // restarted just before the first read, which then returned the log of the next run.
      wanted
          .excerpts()
          .filter(container.excerpt()::isSameRun)
          .map(excerpt -> new FailedContainer(excerpt, container.log()))
          .filter(
              each -> (each.log().previous() || !wasReadAsPrevious(each)) && requested.add(each))
          .forEach(each -> capture(each, job.isGang()));
    }
  }

  /**
   * Returns until when the pass should wait for the logs of these pods, or empty if it need not
   * wait. The job is woken as soon as they are saved. Pods that fail during a wait do not extend
   * it.
   */
  public Optional<Instant> waitFor(Predicate<String> pods) {
    Instant now = operator.now();
    Instant since = requireNonNullElse(waitingSince, now);
    Instant limit = since.plus(LogDiagnosis.MAX_WAIT);
    Optional<Instant> until =
        inProgress.stream()
            .filter(capture -> pods.test(capture.pod()))
            .map(Capture::deadline)
            .max(Comparator.naturalOrder())
            .map(deadline -> deadline.isAfter(limit) ? limit : deadline)
            .filter(now::isBefore);
    waitingSince = until.isPresent() ? since : null;
    return until;
  }

  /**
   * The same for a job that has ended. No recovery is held up, so a slow read gets all its time.
   *
   * @param stopped the pods that are about to be stopped, which loses the logs of their previous
   *     runs
   */
  public Optional<Instant> waitAfterEnd(Predicate<String> deleted, Predicate<String> stopped) {
    Instant now = operator.now();
    Optional<Instant> until =
        inProgress.stream()
            .filter(
                capture ->
                    deleted.test(capture.pod())
                        || (capture.previous() && stopped.test(capture.pod())))
            .map(capture -> capture.deadline().plus(PodLogTail.TIMEOUT))
            .max(Comparator.naturalOrder())
            .filter(now::isBefore);
    waitingSince = until.isPresent() ? now : null;
    return until;
  }

  /**
   * A kubelet serves just the current run and the one before. So once a run has been read as the
   * previous one, a read of the current one could replace its text with that of a newer run.
   */
  private boolean wasReadAsPrevious(FailedContainer container) {
    return requested.stream()
        .anyMatch(old -> old.log().previous() && old.excerpt().isSameRun(container.excerpt()));
  }

  private void capture(FailedContainer container, boolean gang) {
    // A job often comes to blame a pod after its log was asked for. That takes another save, but
    // neither a second read nor a second wait for the first.
    Read read = reads.computeIfAbsent(container.log(), unused -> read(container));
    Capture capture =
        new Capture(
            container.excerpt().pod(),
            container.log().previous(),
            read.excerpt().isComplete()
                ? operator.now().plus(LogDiagnosis.MAX_WAIT)
                : read.deadline());
    inProgress.add(capture);
    read.excerpt()
        .compose(
            excerpt ->
                excerpt.isEmpty()
                    ? Future.succeededFuture()
                    : saveAfterOthers(excerpt.get().withBlame(container.excerpt().blamed()), gang))
        .onComplete(unused -> finish(capture));
  }

  /** A pass waits for the history's reads as for its own, but never for its database. */
  private void awaitRead(JobHistory.LogRead read) {
    Capture capture =
        new Capture(read.pod(), read.previous(), operator.now().plus(LogDiagnosis.MAX_WAIT));
    inProgress.add(capture);
    read.done().onComplete(unused -> finish(capture));
  }

  private void finish(Capture capture) {
    inProgress.remove(capture);
    if (waitingSince != null) {
      wake.run();
    }
  }

  private Read read(FailedContainer container) {
    Excerpt source = container.excerpt();
    return new Read(
        client.read(
            id,
            container.log(),
            text ->
                source.withLog(
                    LogSanitizer.tail(text, FailureLog.MAX_LINES, FailureLog.MAX_BYTES),
                    ErrorFinder.find(text, source.exitCode()).orElse(null))),
        operator.now().plus(LogDiagnosis.MAX_WAIT));
  }

  /** Saves an excerpt after the job's earlier ones, because concurrent writes would conflict. */
  private Future<Void> saveAfterOthers(Excerpt excerpt, boolean gang) {
    Future<Void> saved = lastSave.transform(unused -> save(excerpt, gang, 1));
    lastSave = saved;
    return saved;
  }

  private Future<Void> save(Excerpt excerpt, boolean gang, int tries) {
    if (operator.cache().job(id.uid()).filter(job -> !job.deleting()).isEmpty()) {
      return Future.succeededFuture();
    }
    return client
        .save(id, List.of(excerpt), gang)
        .compose(
            done -> {
              if (done) {
                return Future.succeededFuture();
              }
              if (tries == MAX_TRIES) {
                LOG.warn("Cannot store the log of the failed pod {} of {}", excerpt.pod(), id);
                return Future.succeededFuture();
              }
              Promise<Void> pause = Promise.promise();
              operator
                  .timers()
                  .after(Durations.backOff(tries, Duration.ofSeconds(30)), pause::complete);
              return pause.future().compose(unused -> save(excerpt, gang, tries + 1));
            });
  }
}
