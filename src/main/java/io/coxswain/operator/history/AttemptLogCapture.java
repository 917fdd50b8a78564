package io.coxswain.operator.history;

import static java.util.stream.Collectors.toSet;

import io.coxswain.history.logs.LogSource;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.kube.queue.FairTaskQueue;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private static final int MAX_READS = 64;

  private final RunLogReader reader;
  private final Clock clock;
  private final Consumer<TrackedJob> onRead;

  /** Keyed by node, so that a dead kubelet delays only the reads of its own pods. */
  private final FairTaskQueue reads = new FairTaskQueue(MAX_READS, 8, 10_000);

  private int readsInProgress;
  private long waitingCharacters;
  private long dropped;

  AttemptLogCapture(RunLogReader reader, Clock clock, Consumer<TrackedJob> onRead) {
    this.reader = reader;
    this.clock = clock;
    this.onRead = onRead;
  }

  /** While this is true, catching up on old jobs would delay the logs of new failures. */
  boolean isBusy() {
    return readsInProgress >= MAX_READS;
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
    return awaited;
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

  private Future<?> read(TrackedJob tracked, LogSource source, boolean important) {
    tracked.requestedLogs.put(source.request(), source.attempt());
    tracked.readsInProgress++;
    readsInProgress++;
    return reads
        .submit(
            source.pod().node(),
            () -> reader.read(tracked.job.id().namespace(), source, clock.instant()))
        .otherwise(Optional.empty())
        .andThen(
            log -> {
              tracked.readsInProgress--;
              readsInProgress--;
              log.result()
                  .ifPresentOrElse(
                      text -> keep(tracked, text, important),
                      () ->
                          LOG.debug(
                              "Cannot read the log of the pod {} of {} for the history",
                              source.pod().name(),
                              tracked.job.id()));
              onRead.accept(tracked);
            });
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
