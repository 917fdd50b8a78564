package io.coxswain.operator;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.Sample;
import io.coxswain.job.Child;
import io.coxswain.job.ChildKind;
import io.coxswain.job.Job;
import io.coxswain.job.Labels;
import io.coxswain.job.Nodes;
import io.coxswain.job.Replica;
import io.coxswain.job.Status;
import io.coxswain.kube.Cache;
import io.coxswain.kube.ChildReader;
import io.coxswain.kube.Reply;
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

  private final Job job = Sample.workers(100, "ExitCode").gang().read();
  private final Map<String, Promise<Reply>> reads = new LinkedHashMap<>();
  private Instant now = START;
  private int wakeUps;
  private final InstantSource clock = () -> now;
  private final FailureLogRecorder recorder =
      new FailureLogRecorder(
          new Engine(
              new Cache(),
              () -> Nodes.UNKNOWN,
              Map::of,
              null,
              null,
              null,
              clock.withZone(ZoneOffset.UTC),
              new Takeover()),
          new FailureLogClient(null, this::read),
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
  void theWaitEndsAsSoonAsTheKubeletAnswers() {
    observe(failed(0));
    assertThat(recorder.waitFor("j-worker-1"::equals)).isEmpty();
    assertThat(recorder.waitFor("j-worker-0"::equals)).isPresent();

    reads.get("j-worker-0").complete(Reply.of(500, "the node is gone"));

    assertThat(wakeUps).isEqualTo(1);
    assertThat(recorder.waitFor(pod -> true)).isEmpty();
  }

  @Test
  void ofAWideGangOnlyThreeLogsAreReadAndTheBlamedPodIsAmongThem() {
    Status next =
        Sample.workers(100, "ExitCode")
            .gang()
            .start()
            .exit("worker-77", 137)
            .after("1m")
            .job()
            .status();
    List<Child> pods = IntStream.range(0, 100).mapToObj(this::failed).toList();

    recorder.observe(job, next, pods);
    recorder.observe(job, next, pods);

    assertThat(reads).hasSize(3).containsKey("j-worker-77");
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
    Status blaming =
        Sample.workers(100, "ExitCode")
            .gang()
            .start()
            .exit("worker-0", 137)
            .after("1m")
            .job()
            .status();
    Child restarted =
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

  private void observe(Child... pods) {
    recorder.observe(job, job.status(), List.of(pods));
  }

  private Future<Reply> read(String namespace, String pod, String container, boolean previous) {
    Promise<Reply> reply = Promise.promise();
    assertThat(reads.put(pod + (previous ? " previous" : ""), reply)).as("a second read").isNull();
    return reply.future();
  }

  private Child failed(int index) {
    return pod(index, "'containerStatuses': [{'name': 'tensorflow', 'state': " + FAILED + "}]");
  }

  private Child pod(int index, String status) {
    ObjectNode pod =
        json(
            "{'metadata': {'name': 'j-worker-%1$d', 'uid': 'pod-%1$d', 'creationTimestamp': '%2$s',"
                + " 'ownerReferences': [{'uid': '%3$s', 'controller': true}]}, 'spec':"
                + " {'restartPolicy': 'Never'}, 'status': {%4$s}}",
            index, START, job.id().uid(), status.replace('\'', '"'));
    pod.withObject("/metadata").set("labels", Labels.of(job.id(), new Replica("worker", index)));
    return ChildReader.read(ChildKind.POD, pod).orElseThrow().child();
  }
}
