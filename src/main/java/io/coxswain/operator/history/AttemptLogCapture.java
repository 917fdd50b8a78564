package io.coxswain.operator.history;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.coxswain.history.logs.LogSource;
import io.coxswain.history.logs.RunLog;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the logs of containers that have failed, and of attempts that end, before their pods go.
 * The text waits in memory for the database. The operator's event loop owns it.
 */
final class AttemptLogCapture {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptLogCapture.class);

  /** The text that may wait. Half of it is reserved for containers that failed or were blamed. */
  private static final long MAX_WAITING_CHARACTERS = 64L << 20;

  private final RetryingLogReader reader;
  private final Consumer<TrackedJob> onRead;

  private long waitingCharacters;
  private long dropped;

  AttemptLogCapture(RetryingLogReader reader, Consumer<TrackedJob> onRead) {
    this.reader = reader;

    this.onRead = onRead;
  }

  /** While this is true, catching up on old jobs would delay the logs of new failures. */
  boolean isBusy() {
    return reader.isBusy();
  }

  /** Counts the logs that were given up because too many were waiting. */
  long dropped() {
    return dropped;
  }

  List<JobHistory.LogRead> capture(
      TrackedJob tracked, JobStatus status, List<ChildResource> children) {
    if (tracked.isComplete()) {
      return List.of();
    }
    Job job = tracked.job;
    RecoveryStatus recovery = status.recovery();
    boolean ends = status.state().isFinal() || tracked.deleted != null;
    boolean endsNow = ends && !tracked.lastLogsRequested;
    // A planned end may not be stored, and the job then goes on.
    tracked.lastLogsRequested = ends;
    List<LogSource> sources =
        LogSource.podsOf(job, children).stream()
            .flatMap(pod -> LogSource.of(job, pod).stream())
            .filter(
                source ->
                    endsNow
                        || recovery.attempt().isRetired(source.pod())
                        || (source.failed() && !ends))
            .sorted(LogSource.mostTellingFirst(job, recovery))
            .toList();
    forgetOldRequests(tracked, sources, recovery);
    Map<Integer, Integer> counts = new HashMap<>();
    tracked.requestedLogs.values().forEach(attempt -> counts.merge(attempt, 1, Integer::sum));
    List<JobHistory.LogRead> awaited = new ArrayList<>();
    int extras = 0;
    for (LogSource source : sources) {
      if (isRequested(tracked, source)) {
        continue;
      }
      // Victims often fail first, and must not use up the reads that their culprit needs.
      boolean blamed = source.isBlamedBy(recovery);
      boolean essential = blamed || (endsNow && job.workload().isLead(source.pod().replica()));
      if (counts.merge(source.attempt(), 1, Integer::sum) <= RunLog.MAX_PER_ATTEMPT
          || (essential && extras++ < RunLog.MAX_PER_ATTEMPT)) {
        Future<?> read = read(tracked, source, blamed || source.failed());
        // A pod that still runs takes a while to stop, and may be on a node that never answers.
        if (source.ended() != null) {
          awaited.add(
              new JobHistory.LogRead(source.pod().name(), source.request().previous(), read));
        }
      }
    }
    if (endsNow && status.state() == JobState.SUCCEEDED) {
      tracked.outlivingPods.clear();
      LogSource.podsOf(job, children).stream()
          .filter(pod -> !recovery.attempt().isRetired(pod) && !hasEnded(LogSource.of(job, pod)))
          .sorted(
              comparing((ObservedPod pod) -> pod.replica().role())
                  .thenComparingInt(pod -> pod.replica().index()))
          .limit(RunLog.MAX_PER_ATTEMPT)
          .forEach(pod -> tracked.outlivingPods.add(pod.uid()));
    }
    return awaited;
  }

  /**
   * A job can succeed while its Evaluator scores the model, or while workers beside parameter
   * servers write their last lines. Their logs are read again if they end by themselves.
   */
  void podChanged(TrackedJob tracked, ObservedPod pod) {
    if (tracked.outlivingPods.contains(pod.uid()) && !pod.stopRequested() && !pod.isDeleting()) {
      List<LogSource> sources = LogSource.of(tracked.job, pod);
      if (hasEnded(sources)) {
        tracked.outlivingPods.remove(pod.uid());
        sources.forEach(source -> read(tracked, source, source.failed()));
      }
    }
  }

  private static boolean hasEnded(List<LogSource> runsOfPod) {
    return !runsOfPod.isEmpty() && runsOfPod.stream().allMatch(run -> run.ended() != null);
  }

  /** Frees the room of logs that have been written or given up. */
  void release(TrackedJob tracked, List<RunLog> logs) {
    for (RunLog log : List.copyOf(logs)) {
      if (tracked.logs.remove(log)) {
        waitingCharacters -= log.text().length();
      }
    }
  }

  /** A run that was read before it was stopped is not read again for having ended. */
  private static boolean isRequested(TrackedJob tracked, LogSource source) {
    LogRequest log = source.request();
    return tracked.requestedLogs.keySet().stream()
        .anyMatch(old -> old.key().equals(log.key()) && (old.previous() || !log.previous()));
  }

  /** Outside a gang, an attempt has ever new failures, and each of those gets its reads. */
  private static void forgetOldRequests(
      TrackedJob tracked, List<LogSource> sources, RecoveryStatus recovery) {
    Set<String> present = sources.stream().map(source -> source.request().key()).collect(toSet());
    int current = recovery.attempt().number();
    tracked
        .requestedLogs
        .entrySet()
        .removeIf(
            request ->
                request.getValue() != current - 1 && !present.contains(request.getKey().key()));
  }

  /** Completes after the first try, because no restart may wait for a kubelet that fails. */
  private Future<?> read(TrackedJob tracked, LogSource source, boolean important) {
    tracked.requestedLogs.put(source.request(), source.attempt());
    tracked.readsInProgress++;
    RetryingLogReader.Read read = reader.read(tracked.job, source);
    read.log()
        .onSuccess(
            log -> {
              tracked.readsInProgress--;
              log.ifPresentOrElse(
                  text -> keep(tracked, text, important),
                  () ->
                      LOG.debug(
                          "Cannot read the log of the pod {} of {} for the history",
                          source.pod().name(),
                          tracked.job.id()));
              onRead.accept(tracked);
            });
    return read.firstTry();
  }

  private void keep(TrackedJob tracked, RunLog log, boolean important) {
    if (waitingCharacters + log.text().length()
        > (important ? MAX_WAITING_CHARACTERS : MAX_WAITING_CHARACTERS / 2)) {
      dropped++;
    } else {
      waitingCharacters += log.text().length();
      tracked.logs.add(log);
    }
  }
}
