package io.coxswain.operator.logs;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.cache.JobCache;
import io.coxswain.fixture.InlineJobWorker;
import io.coxswain.fixture.SampleJob;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.operator.reconcile.TakeoverCheck;
import io.coxswain.plan.Plan;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The clock stands still unless a test moves it, and no kubelet answers unless a test does. */
class FailureLogRecorderTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final String FAILED =
      "{'terminated': {'exitCode': 1, 'finishedAt': '" + START + "'}}";

  private final Job job = SampleJob.workers(100, "ExitCode").gang().read();
  private final Plan running = SampleJob.workers(1, "ExitCode").start().lastStoredPlan();
  private final Map<String, Promise<ApiResponse>> reads = new LinkedHashMap<>();
  private Instant now = START;
  private int wakeUps;
  private final InstantSource clock = () -> now;
  private final FailureLogRecorder recorder =
      new FailureLogRecorder(
          new OperatorContext(
              new JobCache(event -> {}),
              () -> NodeHealth.UNKNOWN,
              Map::of,
              null,
              null,
              null,
              clock.withZone(ZoneOffset.UTC),
              OperatorTimings.DEFAULT,
              new TakeoverCheck()),
          new FailureLogClient(null, this::read, new InlineJobWorker()),
          job.id(),
          () -> wakeUps++);

  @Test
  void aDeleteWaitsTwoSecondsAtMostThoughMorePodsFailMeanwhile() {
    observe(failed(0));
    assertThat(recorder.waitFor(pod -> true)).contains(START.plusSeconds(2));

    now = START.plusMillis(1_999);
    observe(failed(0), failed(1));
    assertThat(recorder.waitFor(pod -> true)).contains(START.plusSeconds(2));

    now = START.plusSeconds(2);
    assertThat(recorder.waitFor(pod -> true)).isEmpty();
  }

  @Test
  void afterTheJobHasEndedADeleteWaitsForASlowKubeletAndAStopDoesNot() {
    observe(failed(0));
    now = START.plusSeconds(3);

    assertThat(recorder.waitAfterEnd(pod -> true, pod -> false)).isPresent();
    assertThat(recorder.waitAfterEnd(pod -> false, pod -> true)).isEmpty();
  }

  @Test
  void theWaitEndsAsSoonAsTheKubeletAnswers() {
    observe(failed(0));
    assertThat(recorder.waitFor("j-worker-1"::equals)).isEmpty();
    assertThat(recorder.waitFor("j-worker-0"::equals)).isPresent();

    reads.get("j-worker-0").complete(ApiResponse.of(500, "the node is gone"));

    assertThat(wakeUps).isEqualTo(1);
    assertThat(recorder.waitFor(pod -> true)).isEmpty();
  }

  @Test
  void ofAWideGangOnlyThreeLogsAreReadAndTheBlamedPodIsAmongThem() {
    Plan next =
        SampleJob.workers(100, "ExitCode")
            .gang()
            .start()
            .exit("worker-77", 137)
            .after("1m")
            .lastStoredPlan();
    List<ChildResource> pods = IntStream.range(0, 100).mapToObj(this::failed).toList();

    recorder.observe(job, next, pods);
    recorder.observe(job, next, pods);

    assertThat(reads).hasSize(3).containsKey("j-worker-77");
  }

  @Test
  void thePodThatFailsTheJobIsTheOnlyOneBlamed() {
    Plan failing =
        SampleJob.workers(100, "Never")
            .start()
            .unseen(each -> each.exit("worker-77", 1).exit("worker-78", 1))
            .after("1m")
            .lastStoredPlan();
    List<ChildResource> pods = IntStream.range(0, 100).mapToObj(this::failed).toList();

    assertThat(failing.status().cause()).contains("j-worker-77", "j-worker-78");
    assertThat(FailedContainer.findAll(job, failing, pods))
        .filteredOn(failed -> failed.excerpt().blamed())
        .map(failed -> failed.excerpt().pod())
        .containsExactly("j-worker-77");
  }

  @Test
  void aContainerThatWasRestartedInPlaceHasItsPreviousLogRead() {
    observe(
        pod(
            0,
            "'containerStatuses': [{'name': 'tensorflow', 'restartCount': 1, 'state': {'running':"
                + " {}}, 'lastState': "
                + FAILED
                + "}]"));

    assertThat(reads).containsOnlyKeys("j-worker-0 previous");
  }

  @Test
  void aPreviousLogIsNotReadAgainWhenItsPodIsBlamed() {
    Plan blaming =
        SampleJob.workers(100, "ExitCode")
            .gang()
            .start()
            .exit("worker-0", 137)
            .after("1m")
            .lastStoredPlan();
    ChildResource restarted =
        pod(
            0,
            "'containerStatuses': [{'name': 'tensorflow', 'restartCount': 1, 'state': {'running':"
                + " {}}, 'lastState': "
                + FAILED
                + "}]");
    assertThat(FailedContainer.findAll(job, blaming, List.of(restarted)))
        .singleElement()
        .matches(failed -> failed.excerpt().blamed());
    observe(restarted);
    reads.clear();

    recorder.observe(job, blaming, List.of(restarted));

    assertThat(reads).isEmpty();
  }

  @Test
  void aFailedInitContainerIsReadButASidecarThatWasStoppedIsNot() {
    String init = "'initContainerStatuses': [{'name': 'init', 'state': " + FAILED + "}]";
    String done = "'containerStatuses': [{'name': 'tensorflow', 'state': {'terminated': {}}}]";

    observe(pod(0, init), pod(1, init + ", " + done));

    assertThat(reads).containsOnlyKeys("j-worker-0");
  }

  @Test
  void aContainerThatRanOutOfMemoryIsReadThoughItExitedWithZero() {
    observe(
        pod(
            0,
            "'containerStatuses': [{'name': 'tensorflow', 'state': {'terminated': {'reason':"
                + " 'OOMKilled'}}}]"));

    assertThat(reads).containsOnlyKeys("j-worker-0");
  }

  private void observe(ChildResource... pods) {
    recorder.observe(job, running, List.of(pods));
  }

  private Future<ApiResponse> read(
      String namespace, String pod, String container, boolean previous) {
    Promise<ApiResponse> reply = Promise.promise();
    assertThat(reads.put(pod + (previous ? " previous" : ""), reply)).as("a second read").isNull();
    return reply.future();
  }

  private ChildResource failed(int index) {
    return pod(index, "'containerStatuses': [{'name': 'tensorflow', 'state': " + FAILED + "}]");
  }

  private ChildResource pod(int index, String status) {
    ObjectNode pod =
        json(
            "{'metadata': {'name': 'j-worker-%1$d', 'uid': 'pod-%1$d', 'creationTimestamp': '%2$s',"
                + " 'ownerReferences': [{'uid': '%3$s', 'controller': true}]}, 'spec':"
                + " {'restartPolicy': 'Never'}, 'status': {%4$s}}",
            index, START, job.id().uid(), status.replace('\'', '"'));
    pod.withObject("/metadata").set("labels", Labels.of(job.id(), new Replica("worker", index)));
    return ChildDecoder.read(ChildKind.POD, pod).orElseThrow().child();
  }
}
