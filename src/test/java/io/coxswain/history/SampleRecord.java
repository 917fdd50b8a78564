package io.coxswain.history;

import io.coxswain.fixture.SampleJob;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.JobSnapshot;
import io.coxswain.history.timeline.Interruption;
import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.PodPart;
import io.coxswain.history.timeline.PodTime;
import io.coxswain.history.timeline.SeriesPoint;
import io.coxswain.history.timeline.StatusFacts;
import io.coxswain.history.timeline.Timeline;
import io.coxswain.history.timeline.Usage;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.view.history.RecordedJobRenderer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Builds the record of a gang's job, attempt by attempt, and writes it to a history. */
public final class SampleRecord {
  private static final RecordedJobRenderer RENDERER =
      new RecordedJobRenderer(RetentionPolicy.KEEP_ALL);

  private final Job job;
  private final List<StatusFacts.Attempt> attempts = new ArrayList<>();
  private final List<Interruption> interruptions = new ArrayList<>();
  private final List<PodTime> pods = new ArrayList<>();
  private final List<SeriesPoint> series = new ArrayList<>();
  private final List<RunLog> logs = new ArrayList<>();
  private Instant now;
  private Instant deleted;
  private long step;

  /** The job's attempts follow each other from its creation. Each of its pods has 8 GPUs. */
  public SampleRecord(Job job) {
    this.job = job;
    this.now = job.created();
  }

  /** Returns a TFJob of two Workers, to change further. Its UID is made from its names. */
  public static SampleJob job(String namespace, String name, JobState state, Instant created) {
    return SampleJob.workers(2, "ExitCode")
        .set(
            "/metadata",
            "{'namespace': '%1$s', 'name': '%2$s', 'uid': '%1$s-%2$s-%3$d', 'resourceVersion': '10', 'creationTimestamp': '%4$s'}"
                .formatted(namespace, name, created.getEpochSecond(), created))
        .set(
            "/status/conditions",
            "[{'type': '%s', 'status': 'True', 'message': 'The cause', 'lastTransitionTime': '%s'}]"
                .formatted(state.condition(), created));
  }

  /**
   * Adds an attempt that logs a step every ten seconds. Replica N runs on {@code gpu-N}.
   *
   * @param failure why the last replica ends it, or null if it succeeds. A stall takes ten minutes
   * @param log what that replica has logged
   */
  public SampleRecord attempt(String starting, String training, ReasonCode failure, String log) {
    int number = attempts.size();
    Instant start = now;
    Instant firstStep = start.plus(Durations.parse(starting));
    Instant lastStep = firstStep.plus(Durations.parse(training));
    boolean stalls = failure == ReasonCode.STALLED;
    now = stalls ? lastStep.plusSeconds(600) : lastStep;
    List<Replica> replicas = job.workload().replicas();
    attempts.add(new StatusFacts.Attempt(number, start, replicas.size(), true));
    for (Instant time = firstStep; !time.isAfter(lastStep); time = time.plusSeconds(10)) {
      step++;
      series.add(
          new SeriesPoint(
              time,
              number,
              step,
              null,
              8 / Math.sqrt(step + 9.0) + 0.2 + Math.sin((double) step) / 50));
    }
    for (int index = 0; index < replicas.size(); index++) {
      String pod = job.id().nameOf(replicas.get(index));
      String node = "gpu-" + index;
      boolean isLast = index == replicas.size() - 1;
      pods.add(
          new PodTime(
              pod + "-" + number,
              pod,
              node,
              8,
              PodPart.GANG_MEMBER,
              number,
              number,
              start,
              new Period(start, now),
              true,
              List.of(new PodTime.Run(number, 0, start, now, failure != null, true, firstStep))));
      if (isLast || index == 0) {
        logs.add(
            new RunLog(
                new RunLog.Key(number, pod, 0, "tensorflow", 0),
                replicas.get(index).toString(),
                node,
                now,
                failure == null ? 0 : 1,
                false,
                isLast ? log : "step " + step));
      }
      if (isLast && failure != null) {
        interruptions.add(
            new Interruption(
                interruptions.size(),
                Interruption.Type.REPLACEMENT,
                now,
                number,
                pod,
                node,
                failure.toString(),
                "Pod " + pod + " on node " + node + " failed",
                stalls ? lastStep : null,
                step));
      }
    }
    return this;
  }

  /** The job is deleted as its last attempt ends. */
  public SampleRecord deleted() {
    deleted = now;
    return this;
  }

  public JobSnapshot snapshot() {
    Interruption fatal =
        job.status().state() == JobState.FAILED && !interruptions.isEmpty()
            ? interruptions.get(interruptions.size() - 1)
            : null;
    StatusFacts.Ending ending =
        !job.isFinished()
            ? null
            : fatal == null
                ? new StatusFacts.Ending(
                    now,
                    StatusFacts.Outcome.valueOf(job.status().state().name()),
                    "",
                    job.status().cause(),
                    "",
                    "")
                : new StatusFacts.Ending(
                    now,
                    StatusFacts.Outcome.FAILED,
                    fatal.reason(),
                    fatal.cause(),
                    fatal.pod(),
                    fatal.node());
    Timeline timeline =
        new Timeline(
            new StatusFacts(
                job.version(), interruptions.size(), attempts, interruptions, List.of(), ending),
            pods,
            series,
            List.of(new Period(job.created(), now)),
            null);
    JsonNode object =
        SampleJob.json(
            "{'metadata': {'namespace': '%s', 'name': '%s'}, 'spec': {'secret': 'in the spec'}}"
                .formatted(job.id().namespace(), job.id().name()));
    return new JobSnapshot(
        job,
        RENDERER.summary(job),
        RENDERER.detail(job, List.of()),
        Json.write(JobManifest.of(job.id().kind(), object)),
        timeline,
        logs,
        job.isFinished(),
        now,
        now,
        deleted);
  }

  public Usage writeTo(HistoryStore store) {
    return store.write(snapshot());
  }
}
