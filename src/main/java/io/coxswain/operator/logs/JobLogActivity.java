package io.coxswain.operator.logs;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogActivity;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedLogs.LastStepRead;
import io.coxswain.model.settings.ProgressFormat;
import io.coxswain.model.settings.Setting;
import io.coxswain.plan.LogReads;
import io.coxswain.plan.context.FollowUp;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the latest line and step in the logs of one job's pods. Reads run in the background, and
 * wake the job when they end. The operator's event loop owns it.
 */
public final class JobLogActivity {
  /** What is known of the latest run of a pod's main container that has been asked about. */
  private record Followed(
      int run, RunActivity activity, ProgressLogFeeder steps, StepCollector series) {}

  private final LogActivityReader reader;
  private final Runnable wake;
  private final Map<String, Followed> byPodUid = new HashMap<>();
  private final Set<String> inProgress = new HashSet<>();
  private @Nullable LastStepRead lastStepRead;

  public JobLogActivity(LogActivityReader reader, Runnable wake) {
    this.reader = reader;
    this.wake = wake;
  }

  /**
   * Returns what is known by pod UID, and forgets the pods that are no longer among the children.
   */
  public Map<String, LogActivity> of(List<ChildResource> children) {
    if (byPodUid.isEmpty()) {
      return Map.of();
    }
    byPodUid.keySet().retainAll(children.stream().map(ChildResource::uid).collect(toSet()));
    Map<String, LogActivity> known = new HashMap<>();
    byPodUid.forEach(
        (uid, log) -> log.activity().activity().ifPresent(activity -> known.put(uid, activity)));
    return Map.copyOf(known);
  }

  public @Nullable LastStepRead lastStepRead() {
    return lastStepRead;
  }

  public void read(Job job, LogReads reads) {
    for (LogRequest log : reads.activity()) {
      if (inProgress.add(log.uid())) {
        Followed followed = follow(job, log);
        reader
            .awaitTurn()
            .compose(unused -> read(job, log, followed))
            .onComplete(
                unused -> {
                  inProgress.remove(log.uid());
                  wake.run();
                });
      }
    }
    if (reads.lastStep() != null) {
      readLastStep(job, reads.lastStep());
    }
  }

  /** A recovery waits for these reads, so they do not wait for their turn. */
  private void readLastStep(Job job, FollowUp.ReadLastStep request) {
    Instant now = reader.now();
    lastStepRead = new LastStepRead(request.trigger(), now, true);
    Future.join(request.requests().stream().map(log -> read(job, log, follow(job, log))).toList())
        .onComplete(
            unused -> {
              lastStepRead = new LastStepRead(request.trigger(), now, false);
              wake.run();
            });
  }

  private Future<LogSample> read(Job job, LogRequest log, Followed followed) {
    Future<LogSample> sample =
        followed.steps().format().isEnabled()
            ? reader.readSteps(job.id(), log, followed.steps())
            : reader.readLastLine(job.id(), log);
    return sample.andThen(
        result -> {
          followed.activity().add(result.result());
          if (followed.steps().format().isEnabled() && result.result().error().isEmpty()) {
            reader.history().stepsRead(job.id(), log, followed.series().take());
          }
        });
  }

  /** A restart of the container, or an edit of the job's setting, starts afresh. */
  private Followed follow(Job job, LogRequest log) {
    ProgressFormat format = job.setting(Setting.PROGRESS);
    Followed followed = byPodUid.get(log.uid());
    if (followed == null
        || followed.run() != log.run()
        || !followed.steps().format().equals(format)) {
      StepCollector series = new StepCollector();
      ProgressLogFeeder steps =
          reader.history().keepsSteps()
              ? new ProgressLogFeeder(format, series)
              : new ProgressLogFeeder(format);
      followed = new Followed(log.run(), new RunActivity(log.run()), steps, series);
      byPodUid.put(log.uid(), followed);
    }
    return followed;
  }
}
