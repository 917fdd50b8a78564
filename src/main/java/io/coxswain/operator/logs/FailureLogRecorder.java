package io.coxswain.operator.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.OperatorContext;
import io.coxswain.plan.Plan;
import io.coxswain.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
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

  /** The longest that a job waits for logs, so that a dead kubelet never holds up a recovery. */
  static final Duration MAX_WAIT = Duration.ofSeconds(2);

  private static final int MAX_TRIES = 6;

  /** A log that is being read or stored. */
  private record Capture(FailedContainer container, Instant deadline) {}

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
    if (job.isUnmanaged() || plan.status().state() == JobState.SUCCEEDED) {
      return;
    }
    List<FailedContainer> failed = FailedContainer.findAll(job, plan, children);
    if (failed.isEmpty()) {
      return;
    }
    wanted = wanted.with(failed.stream().map(FailedContainer::excerpt).toList(), job.isGang());
    requested.removeIf(old -> wanted.excerpts().noneMatch(old.excerpt()::isSameRun));
    for (FailedContainer container : failed) {
      // A run is read a second time once it has become the previous run. The container may have
      // restarted just before the first read, which then returned the log of the next run.
      wanted
          .excerpts()
          .filter(container.excerpt()::isSameRun)
          .map(excerpt -> new FailedContainer(excerpt, container.previous()))
          .filter(each -> !wasReadAsPrevious(each) && requested.add(each))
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
    Instant limit = since.plus(MAX_WAIT);
    Optional<Instant> until =
        inProgress.stream()
            .filter(capture -> pods.test(capture.container().excerpt().pod()))
            .map(Capture::deadline)
            .max(Comparator.naturalOrder())
            .map(deadline -> deadline.isAfter(limit) ? limit : deadline)
            .filter(now::isBefore);
    waitingSince = until.isPresent() ? since : null;
    return until;
  }

  /**
   * A run is read as the previous run only once, because a kubelet serves just the current run and
   * the one before. A later read, such as when the job comes to blame the pod, could replace the
   * saved text with that of a newer run.
   */
  private boolean wasReadAsPrevious(FailedContainer container) {
    return requested.stream()
        .anyMatch(old -> old.previous() && old.excerpt().isSameRun(container.excerpt()));
  }

  private void capture(FailedContainer container, boolean gang) {
    Capture capture = new Capture(container, operator.now().plus(MAX_WAIT));
    inProgress.add(capture);
    client
        .read(id, container)
        .compose(
            text ->
                text.isEmpty()
                    ? Future.succeededFuture()
                    : saveAfterOthers(container.excerpt().withLog(text, null), gang))
        .onComplete(
            unused -> {
              inProgress.remove(capture);
              if (waitingSince != null) {
                wake.run();
              }
            });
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
