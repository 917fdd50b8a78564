package io.coxswain.history.timeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.logs.LogSource;
import io.coxswain.model.Job;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives jobs through the real planner, and checks what the history makes of them. */
class TimelineTest {
  private static final String CONTAINERS =
      "[{'name': 'tensorflow', 'image': 'trainer', 'resources': {'limits': {'nvidia.com/gpu': 4,"
          + " 'nvidia.com/gpumem': 9000}}}]";

  private JobScenario job;
  private TimelineBuilder builder;
  private Timeline stored = Timeline.EMPTY;
  private long version;

  @Test
  void aGangWithNoAnnotationTrainsWhileAllItsMembersRun() {
    submit(SampleJob.workers(2, "ExitCode"));
    step("0s", j -> j.kubelet("worker-0", pod -> pod).kubelet("worker-1", pod -> pod));
    step("10s", j -> j.run("worker-0"));
    step("20s", j -> j.run("worker-1"));
    step("100s", j -> j.withoutPlanning().exit("worker-1", 137));
    step("0s", j -> j.withPlanning().settle());
    step("5s", j -> j.kubelet("worker-0", pod -> pod).kubelet("worker-1", pod -> pod));
    step("15s", JobScenario::runAll);
    step("200s", j -> j.exit("worker-1", 0).exit("worker-0", 0));

    assertThat(elapsed()).isEqualTo(new PhaseTotals(30, 300, 0, 20));
    assertThat(podSeconds()).isEqualTo("60 600 0 30");
    assertThat(usage().acceleratorHours().total()).isCloseTo(4 * 690 / 3600.0, within(1e-9));
    assertThat(stored.spans())
        .filteredOn(span -> span.phase() == Phase.RECOVERING)
        .hasSize(2)
        .allSatisfy(
            span ->
                assertThat(span.cause() + " " + span.faultNode())
                    .isEqualTo("KilledBySignal node-worker-1"));
    assertThat(outcomes())
        .containsExactly(StatusFacts.Outcome.FAILED, StatusFacts.Outcome.SUCCEEDED);
    assertThat(gaps()).isEmpty();
  }

  @Test
  void outsideAGangOnlyTheReplicaThatFailedRecovers() {
    submit(SampleJob.workers(2, "ExitCode").alone());
    step("0s", JobScenario::runAll);
    step("100s", j -> j.withoutPlanning().exit("worker-1", 137));
    step("0s", j -> j.withPlanning().settle().kubelet("worker-1", pod -> pod));
    step("30s", j -> j.run("worker-1"));
    step("70s", j -> {});

    assertThat(podSeconds()).isEqualTo("0 370 0 30");
    assertThat(elapsed()).isEqualTo(new PhaseTotals(0, 200, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "replica"})
  void aLaunchersWorkersTrainOnlyWhileItRuns(String recovery) {
    job = SampleJob.mpiJob(2).setting("recovery", recovery).submit();
    startReplica();
    step("0s", j -> j.run("worker-0").run("worker-1"));
    step("30s", j -> j.run("launcher-0"));
    step("100s", j -> j.evict("worker-1"));
    step("1s", j -> j.withoutPlanning().exit("launcher-0", 1));
    step("0s", j -> j.withPlanning().gone("worker-1"));
    step(
        "9s",
        j ->
            j.pods().stream()
                .filter(pod -> pod.startsWith("worker") && !j.pod(pod).isRunning())
                .forEach(j::run));
    step("20s", j -> j.run("launcher-0"));
    step("50s", j -> j.exit("launcher-0", 0));

    // Without a gang, the others are not known to be idle until the launcher exits.
    double undetected = recovery.equals("auto") ? 0 : 1;
    assertThat(elapsed()).isEqualTo(new PhaseTotals(30, 150 + undetected, 0, 30 - undetected));
    assertThat(stored.spans())
        .anyMatch(
            span -> span.cause().equals("Evicted") && span.faultNode().equals("node-worker-1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "gang"})
  void anInitializersTimeIsStarting(String recovery) {
    job = SampleRuntime.torchWithDataset().nodes(2).setting("recovery", recovery).submit();
    startReplica();
    step("0s", JobScenario::runAll);
    step("60s", j -> j.exit("dataset-initializer-0-0", 0).runAll());
    step("100s", j -> j.exit("node-0-1", 137));
    step("5s", JobScenario::runAll);
    step("40s", j -> {});

    assertThat(elapsed()).isEqualTo(new PhaseTotals(60, 140, 0, 5));
  }

  @Test
  void aRestartInPlaceIsRecoveringOnTheSamePods() {
    submit(SampleJob.workers(2, "ExitCode").inPlace());
    step("0s", JobScenario::runAll);
    step("100s", j -> j.withoutPlanning().failInPlace("worker-1", 137));
    step("0s", j -> j.withPlanning().settle());
    step("8s", j -> j.failInPlace("worker-0", WrapperState.STOPPED_CODE));
    step("50s", j -> {});

    assertThat(job.recovery().attempt().number()).isOne();
    assertThat(podSeconds()).isEqualTo("0 300 0 16");
  }

  @Test
  void theSilenceBeforeAStallIsStalledTime() {
    submit(SampleJob.workers(2, "ExitCode").setting("stall-timeout", "5m"));
    step("0s", JobScenario::runAll);
    step("100s", j -> j.log("worker-0").slowToStop("worker-0").slowToStop("worker-1"));
    step("300s", j -> {});
    step("10s", j -> j.gone("worker-0").gone("worker-1"));

    assertThat(elapsed()).isEqualTo(new PhaseTotals(0, 100, 300, 10));
  }

  @Test
  void aJobThatLogsStepsTrainsFromItsFirst() {
    submit(SampleJob.workers(2, "ExitCode").setting("progress", "auto"));
    step("0s", JobScenario::runAll);
    step("1s", j -> readSteps());
    step("299s", j -> readSteps(new SeriesPoint(j.now(), 0, 1, null, 2.5)));
    step("60s", j -> {});

    assertThat(elapsed()).isEqualTo(new PhaseTotals(300, 60, 0, 0));
    assertThat(stored.series()).extracting(SeriesPoint::loss).containsExactly(2.5);
  }

  @Test
  void stepsThatAreReadAfterTheirPodsEndWasWrittenAreKept() {
    submit(SampleJob.workers(1, "ExitCode").setting("progress", "auto"));
    step("0s", JobScenario::runAll);
    step("1s", j -> readSteps(new SeriesPoint(j.now(), 0, 1, null, null)));
    step("10s", j -> j.withoutPlanning().exit("worker-0", 137));

    readSteps(new SeriesPoint(job.now(), 0, 3, null, null));
    step("1s", j -> {});

    assertThat(stored.series()).extracting(SeriesPoint::step).containsExactly(1L, 3L);
  }

  @Test
  void aSuspensionIsLeftOutAndTheJobThenStartsAgain() {
    submit(SampleJob.workers(1, "Never"));
    step("0s", JobScenario::runAll);
    step("100s", j -> j.edit(spec -> spec.runPolicy("suspend", true)));
    step(
        "1h",
        j -> j.edit(spec -> spec.runPolicy("suspend", false)).kubelet("worker-0", pod -> pod));
    step("20s", JobScenario::runAll);
    step("30s", j -> j.exit("worker-0", 1));

    assertThat(elapsed()).isEqualTo(new PhaseTotals(20, 130, 0, 0));
    assertThat(outcomes())
        .containsExactly(StatusFacts.Outcome.SUSPENDED, StatusFacts.Outcome.FAILED);
  }

  @Test
  void restartsBeyondTheStatusesTenAreKept() {
    submit(SampleJob.workers(2, "ExitCode").runPolicy("backoffLimit", 50));
    for (int attempt = 0; attempt < 14; attempt++) {
      step("6m", JobScenario::runAll);
      step("1m", j -> j.exit("worker-0", 137));
    }

    assertThat(stored.status().interruptions())
        .extracting(Interruption::attempt)
        .isEqualTo(IntStream.range(0, 14).boxed().toList());
    assertThat(elapsed().training()).isEqualTo(14 * 60);
  }

  @Test
  void anUnwatchedPeriodIsCaughtUpFromThePodsThatAreLeft() {
    submit(SampleJob.workers(2, "ExitCode"));
    step("10s", JobScenario::runAll);
    job.after("1h");
    startReplica();
    step("0s", j -> {});

    assertThat(elapsed()).isEqualTo(new PhaseTotals(10, 3600, 0, 0));
    assertThat(gaps()).isEmpty();
  }

  @Test
  void anUnwatchedPeriodWhosePodsAreGoneIsAGap() {
    submit(SampleJob.workers(2, "ExitCode"));
    step("10s", JobScenario::runAll);
    Instant lastSeen = job.now();
    job.after("1h").exit("worker-0", 137).after("1m").runAll().after("1m");
    startReplica();
    step("0s", j -> {});

    assertThat(gaps()).containsExactly(new Period(lastSeen, job.now()));
    assertThat(elapsed()).isEqualTo(new PhaseTotals(10, 60, 0, 0));
    assertThat(outcomes()).containsExactly(StatusFacts.Outcome.FAILED, null);
  }

  @Test
  void settlingOldPodsLosesNoTime() {
    SampleRecord sample =
        new SampleRecord(
            SampleRecord.job("ml", "wide", JobState.RUNNING, JobScenario.START)
                .role("Worker", "replicas", 300)
                .read());
    IntStream.range(0, 8).forEach(unused -> sample.attempt("1m", "9m", ReasonCode.POD_FAILED, ""));
    Timeline whole = Timeline.EMPTY.mergedWith(sample.snapshot().timeline());
    Timeline settled = whole.settled();

    assertThat(settled.pods()).hasSize(600);
    assertThat(settled.spans())
        .containsExactlyElementsOf(
            whole.spans().stream()
                .filter(span -> span.period().to().isAfter(settled.settledUntil()))
                .toList());
  }

  @Test
  void aSeriesThatGrowsStaysSmallAndEvenAndKeepsItsEnds() {
    List<SeriesPoint> series = List.of();
    for (int read = 0; read < 100; read++) {
      Stream<SeriesPoint> more =
          IntStream.range(read * 300, (read + 1) * 300)
              .mapToObj(
                  step ->
                      new SeriesPoint(JobScenario.START.plusSeconds(step), 0, step, null, null));
      series = SeriesPoint.thin(Stream.concat(series.stream(), more), 500);
    }

    assertThat(series)
        .hasSizeBetween(250, 500)
        .extracting(SeriesPoint::step)
        .startsWith(0L)
        .endsWith(29_999L);
    for (int index = 1; index < series.size(); index++) {
      assertThat(series.get(index).step() - series.get(index - 1).step())
          .isLessThan(2 * 30_000 / 250);
    }
  }

  private void submit(SampleJob sample) {
    job =
        sample
            .pod(
                "Worker",
                "containers",
                CONTAINERS.replace("'image'", "'command': ['train'], 'image'"))
            .submit();
    startReplica();
    observe();
  }

  private void startReplica() {
    builder = new TimelineBuilder();
    builder.startWatching(job.now());
  }

  /** Lets time pass, does something, and writes what was seen through JSON, as the store does. */
  private void step(String after, Consumer<JobScenario> action) {
    job.after(after);
    observe();
    action.accept(job);
    observe();
    Timeline seen = builder.build(job.now());
    stored =
        Json.MAPPER.readValue(Json.write(stored.mergedWith(seen).mergedWith(seen)), Timeline.class);
    builder.forget(seen, job.now());
    double held =
        stored.pods().stream()
            .mapToLong(pod -> Duration.between(pod.held().from(), pod.held().to()).toSeconds())
            .sum();
    assertThat(usage().podHours().total() * 3600)
        .as("the parts add up to the whole")
        .isCloseTo(held, within(1e-6));
  }

  private void observe() {
    Job current = job.job().withStatus(job.status(), ++version);
    builder.observe(current);
    builder.observeAll(current, LogSource.podsOf(current, job.observe().children()), job.now());
  }

  private void readSteps(SeriesPoint... steps) {
    ObservedPod pod = job.pod("worker-0");
    builder.observeSteps(
        LogRequest.current(pod, pod.state().containers().get(0)), List.of(steps), job.now());
  }

  private List<Period> gaps() {
    return Gaps.of(stored, JobScenario.START, null);
  }

  private PhaseTotals elapsed() {
    return ElapsedTime.of(stored, stored.spans(), gaps());
  }

  private Usage usage() {
    return Usage.of(stored.spans(), new Period(Instant.MIN, Instant.MAX));
  }

  private String podSeconds() {
    return Stream.of(Phase.values())
        .map(phase -> Long.toString(Math.round(usage().podHours().of(phase) * 3600)))
        .collect(joining(" "));
  }

  private List<StatusFacts.Outcome> outcomes() {
    return AttemptSummary.of(stored, stored.spans()).stream()
        .map(attempt -> attempt.ending() == null ? null : attempt.ending().outcome())
        .toList();
  }
}
