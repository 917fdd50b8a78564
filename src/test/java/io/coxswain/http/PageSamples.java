package io.coxswain.http;

import static io.coxswain.testing.Manifests.json;

import io.coxswain.cache.ChildDecoder.DecodedChild;
import io.coxswain.fixture.SampleJob;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.timeline.StatusFacts;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.testing.TestCluster;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;

/** Serves the made-up jobs and history of three teams, for the tests and pictures of the page. */
final class PageSamples {
  static final String PRETRAINING = "#/jobs/research/TFJob/llm-pretrain";

  static final String TRACEBACK =
      """
      step 1078 loss 0.4412 lr 2.9e-04
      step 1079 loss 0.4529 lr 2.9e-04
      step 1080 loss 0.4476 lr 2.9e-04
      step 1081 loss 0.4391 lr 2.9e-04
      Traceback (most recent call last):
        File "/app/train.py", line 212, in <module>
          main()
        File "/app/train.py", line 187, in main
          loss = train_step(model, next(batches))
        File "/app/data.py", line 64, in __next__
          return self.collate([row["tokens"] for row in rows])
      KeyError: 'tokens'
      """;

  private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private final TestHttpServer server;
  private final HistoryStore store;

  private PageSamples(TestHttpServer server, HistoryStore store) {
    this.server = server;
    this.store = store;
  }

  /** Starts a server on loopback, so that only logs need a token of the shared cluster. */
  static TestHttpServer serve(Path directory) {
    HistoryUrl url = new HistoryUrl.Embedded(directory.resolve("history.db"));
    TestHttpServer server =
        new TestHttpServer(TestCluster.shared().kubeconfig(), false, HttpTimings.DEFAULT, url);
    try (HistoryStore store = new HistoryStore(url)) {
      new PageSamples(server, store).addAll();
    }
    return server;
  }

  private void addAll() {
    addPretraining();
    addTrial("1e-3", "26h", "{'accuracy': 0.8713, 'loss': 0.412}", false);
    addTrial("3e-4", "27h", "{'accuracy': 0.9342, 'loss': 0.2281}", false);
    addTrial("1e-4", "28h", "{'accuracy': 0.9177, 'loss': 0.2764}", true);
    addTrial("3e-5", "29h", "{'accuracy': 0.8859, 'loss': 0.3518}", true);
    addFailure();
    server.put(
        job(
                "vision",
                "detector-large",
                JobState.PENDING,
                "4m",
                "Pod detector-large-worker-0 is waiting: Unschedulable: 0/12 nodes are available:"
                    + " 12 Insufficient nvidia.com/gpu.")
            .read(),
        job("research", "reward-model", JobState.SUSPENDED, "2h", "The job is suspended").read(),
        job(
                "speech",
                "tts-finetune",
                JobState.RESTARTING,
                "47m",
                "Pod tts-finetune-worker-1 on node gpu-2 failed: exit code 137 (OOMKilled)")
            .set("/status/coxswain/restarts", 1)
            .read());
  }

  /** Three restarts in 9 h 30 min, of which 8 h 44 min were training. */
  private void addPretraining() {
    SampleJob job =
        job("research", "llm-pretrain", JobState.RUNNING, "570m", "16 of 16 replicas running")
            .role("Worker", 16, "ExitCode")
            .runPolicy("backoffLimit", 6)
            .setting("progress", "auto")
            .setting("stall-timeout", "10m")
            .set("/metadata/labels/model", "'7b'")
            .set("/status/replicaStatuses", "{'Worker': {'active': 16}}");
    StatusFacts facts = pretraining(job.read()).snapshot().timeline().status();
    List<String> causes =
        List.of(
            "Pod llm-pretrain-worker-15 on node gpu-15 failed: KeyError at data.py:64",
            "The job stalled: no step for 10m",
            "Pod llm-pretrain-worker-15 on node gpu-15 was preempted");
    ArrayNode restarts = Json.MAPPER.createArrayNode();
    facts
        .interruptions()
        .forEach(
            each ->
                restarts.add(
                    json(
                        "{'time': '%s', 'attempt': %d, 'pod': '%s', 'cause': '%s', 'charged': %s,"
                            + " 'at': {'step': %d}}",
                        each.time(),
                        each.attempt(),
                        each.pod(),
                        causes.get(each.attempt()),
                        each.attempt() < 2,
                        each.step())));
    Job running =
        job.set(
                "/status/coxswain",
                """
                {'restarts': 3, 'replacements': 3, 'retries': 2, 'history': %s,
                 'attempt': {'number': 3, 'startTime': '%s'},
                 'progress': {'step': 3148, 'total': 5000, 'stepsPerSecond': 0.1, 'time': '%s'}}
                """
                    .formatted(restarts, facts.attempts().get(3).start(), now))
            .read();
    pretraining(running).writeTo(store);
    server.put(running);
    running.workload().replicas().forEach(replica -> addRunningPod(running, replica));
  }

  private static SampleRecord pretraining(Job job) {
    return new SampleRecord(job)
        .attempt("12m", "3h", ReasonCode.PYTHON_EXCEPTION, TRACEBACK)
        .attempt("6m", "110m", ReasonCode.STALLED, "step 1742 loss 0.3921 <img src=x>")
        .attempt("6m", "80m", ReasonCode.PREEMPTED, "Saving a checkpoint")
        .attempt("12m", "154m", null, "");
  }

  private void addRunningPod(Job job, Replica replica) {
    String name = job.id().nameOf(replica);
    PodState.Container main = new PodState.Container("tensorflow", 0, null, true, now, null, null);
    PodState state =
        new PodState(PodState.Phase.RUNNING, true, null, null, null, List.of(), List.of(main));
    ObservedPod pod =
        new ObservedPod(
            name,
            name,
            job.id().uid(),
            replica,
            new PodIncarnation(3, 0),
            now,
            "gpu-" + replica.index(),
            RestartPolicy.NEVER,
            true,
            false,
            state,
            null,
            false,
            null);
    server.onLoop(() -> server.cache().remember(new DecodedChild(job.id().key(), pod, 1)));
  }

  private void addTrial(String rate, String age, String result, boolean isDeleted) {
    String name = "whisper-large-multilingual-finetune-lr-" + rate;
    Job job =
        finishedAfter(
                "305m", job("speech", name, JobState.SUCCEEDED, age, "All replicas succeeded"))
            .set("/metadata/labels/sweep", "'lr'")
            .set("/status/coxswain/result", "'" + result.replace("'", "\\'") + "'")
            .read();
    SampleRecord record = new SampleRecord(job).attempt("5m", "5h", null, "Done");
    if (isDeleted) {
      record.deleted();
    } else {
      server.put(job);
    }
    record.writeTo(store);
  }

  /** The status has dropped both restarts, as it would after ten more. */
  private void addFailure() {
    SampleJob job =
        finishedAfter(
                "680m",
                job(
                    "vision",
                    "segmenter",
                    JobState.FAILED,
                    "72h",
                    "Pod segmenter-worker-3 on node gpu-3 failed: KeyError at data.py:64"))
            .role("Worker", 4, "ExitCode")
            .set(
                "/status/coxswain", "{'restarts': 2, 'replacements': 2, 'attempt': {'number': 2}}");
    new SampleRecord(job.read())
        .attempt("20m", "4h", ReasonCode.STALLED, "")
        .attempt("55m", "3h", ReasonCode.OUT_OF_MEMORY, "")
        .attempt("55m", "2h", ReasonCode.PYTHON_EXCEPTION, TRACEBACK)
        .deleted()
        .writeTo(store);
  }

  private SampleJob job(String team, String name, JobState state, String age, String cause) {
    Instant created = now.minus(Durations.parse(age));
    return SampleRecord.job(team, name, state, created)
        .set("/metadata/labels", "{'team': '%s'}".formatted(team))
        .set(
            "/status/conditions",
            "[{'type': '%s', 'status': 'True', 'message': '%s', 'lastTransitionTime': '%s'}]"
                .formatted(state.condition(), cause, created));
  }

  private static SampleJob finishedAfter(String duration, SampleJob job) {
    return job.set(
        "/status/completionTime", "'" + job.read().created().plus(Durations.parse(duration)) + "'");
  }
}
