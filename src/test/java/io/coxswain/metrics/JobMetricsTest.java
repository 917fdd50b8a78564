package io.coxswain.metrics;

import static io.coxswain.fixture.SampleJob.workers;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobChange;
import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Durations;
import io.coxswain.view.SampleJobs;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Feeds the metrics with statuses that the real planner writes. */
class JobMetricsTest {
  private final PrometheusMeterRegistry registry = MetricsRegistry.newRegistry();
  private boolean owned = true;
  private Instant now = JobScenario.START;
  private final JobMetrics metrics = new JobMetrics(registry, job -> owned, () -> now);
  private JobScenario scenario;
  private Job seen;

  @Test
  void aJobsLifeIsCountedOnce() {
    submit(workers(2, "ExitCode").alone());
    step("30s", JobScenario::runAll);
    step("1m", job -> job.exit("worker-1", 137));
    step("20s", job -> job.run("worker-1"));
    step("1h", job -> job.exit("worker-0", 0));
    step("1h", JobScenario::settle);

    Scrape scrape = scrape();
    assertThat(scrape.sum(MetricDefinition.CREATED, "job_namespace=ml", "framework=tensorflow"))
        .isOne();
    assertThat(scrape.sum(MetricDefinition.RESTARTED)).isOne();
    assertThat(scrape.sum(MetricDefinition.SUCCEEDED)).isOne();
    assertThat(scrape.sum(MetricDefinition.FAILED)).isZero();
    assertThat(
            scrape.sum(
                MetricDefinition.FINISHED, "state=Succeeded", "reason=FinishTimeoutExceeded"))
        .isOne();
    assertThat(scrape.sum(MetricDefinition.FINISHED)).isOne();
    assertThat(timesOf(MetricDefinition.TIME_TO_START)).isEqualTo("1 in 30 s");
    assertThat(timesOf(MetricDefinition.TIME_TO_RECOVER)).isEqualTo("1 in 20 s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void restartsAreCountedByCause(String recovery) {
    submit(workers(2, "ExitCode").setting("recovery", recovery).setting("stall-timeout", "10m"));
    step("1s", JobScenario::runAll);
    step("1s", job -> job.exit("worker-1", 137));
    assertThat(restarts()).isEqualTo(Map.of("failure", 1));

    step("1m", JobScenario::runAll);
    step("1s", job -> job.vanish(ChildKind.POD, "j-worker-0"));
    assertThat(restarts()).isEqualTo(Map.of("failure", 1, "disruption", 1));

    step("1m", JobScenario::runAll);
    step("10m", JobScenario::settle);
    assertThat(restarts()).isEqualTo(Map.of("failure", 1, "disruption", 1, "stall", 1));
    assertThat(countsBy("reason", MetricDefinition.RESTARTS_BY_REASON))
        .isEqualTo(Map.of("KilledBySignal", 1, "PodVanished", 1, "Stalled", 1));
    assertThat(timesOf(MetricDefinition.TIME_TO_START)).isEqualTo("1 in 1 s");
  }

  @Test
  void moreRestartsAtOnceThanTheHistoryHoldsAreAllCounted() {
    submit(workers(30, "ExitCode").alone());
    step("1s", JobScenario::runAll);
    step(
        "1s",
        job ->
            job.unseen(all -> IntStream.range(0, 30).forEach(i -> all.exit("worker-" + i, 137))));

    assertThat(restarts()).isEqualTo(Map.of("failure", 30));
    assertThat(countsBy("reason", MetricDefinition.RESTARTS_BY_REASON))
        .isEqualTo(Map.of("KilledBySignal", 10, "Unknown", 20));
    assertThat(scrape().sum(MetricDefinition.RESTARTED)).isEqualTo(30);
  }

  @Test
  void aMissedDeadlineAndExhaustedRetriesAreCountedApartFromZero() {
    submit(workers(1, "Never").runPolicy("activeDeadlineSeconds", 60));
    assertThat(scrape().sum(MetricDefinition.FINISHED, "state=Failed", "reason=DeadlineExceeded"))
        .isZero();
    step("2m", JobScenario::settle);

    submit(workers(1, "ExitCode").runPolicy("backoffLimit", 0));
    step("1s", job -> job.runAll().exit("worker-0", 137));

    assertThat(countsBy("reason", MetricDefinition.FINISHED))
        .isEqualTo(Map.of("DeadlineExceeded", 1, "BackoffLimitExceeded", 1));
  }

  @Test
  void aJobThatWaitsForALostNodeIsShownUntilTheNodeIsOutOfService() {
    submit(workers(1, "Never"));
    step("1s", JobScenario::runAll);

    step("1s", job -> job.nodeDown("worker-0"));
    metrics.updateGauges(Stream.of(seen));
    assertThat(scrape().sum(MetricDefinition.AWAITING_NODE, "job_namespace=ml")).isOne();

    step("1h", job -> job.nodeOutOfService("worker-0"));
    metrics.updateGauges(Stream.of(seen));
    assertThat(scrape().sum(MetricDefinition.AWAITING_NODE, "job_namespace=ml")).isZero();
  }

  @Test
  void eachRestartByAKubeletMovesEveryRestartCounterOnce() {
    Job waiting =
        SampleJobs.withRecovery(
            JobState.RUNNING,
            "{'containerExits': 1, 'history': [{'time': '2030-01-01T00:00:00Z', 'container':"
                + " 'tensorflow', 'reason': 'PythonException'}]}");
    Job restarted = SampleJobs.restartedInPlace(JobState.RUNNING, 1);
    metrics.changed(new JobChange(SampleJobs.restartedInPlace(JobState.RUNNING, 0), waiting));
    metrics.changed(new JobChange(waiting, restarted));
    metrics.changed(new JobChange(restarted, SampleJobs.restartedInPlace(JobState.RUNNING, 13)));

    assertThat(restarts()).isEqualTo(Map.of("container", 13));
    assertThat(scrape().sum(MetricDefinition.RESTARTED)).isEqualTo(13);
    assertThat(countsBy("reason", MetricDefinition.RESTARTS_BY_REASON))
        .isEqualTo(Map.of("PythonException", 11, "Unknown", 2));
  }

  @Test
  void aReplacementAndAKubeletsRestartInOneUpdateAreToldApart() {
    String both =
        """
        {'restarts': 2, 'retries': 1, 'replacements': 1, 'containerExits': 1, 'history': [
          {'time': '2030-01-01T00:00:00Z', 'reason': 'Stalled', 'charged': true},
          {'time': '2030-01-01T00:00:00Z', 'reason': 'CudaError', 'charged': true, 'container': 'c'}]}
        """;
    metrics.changed(
        new JobChange(
            SampleJobs.withRecovery(JobState.RUNNING, "{}"),
            SampleJobs.withRecovery(JobState.RESTARTING, both)));

    assertThat(restarts()).isEqualTo(Map.of("stall", 1, "container", 1));
    assertThat(countsBy("reason", MetricDefinition.RESTARTS_BY_REASON))
        .isEqualTo(Map.of("Stalled", 1, "CudaError", 1));
  }

  @Test
  void timeSpentSuspendedIsNotTimeToStart() {
    submit(workers(1, "Never").runPolicy("suspend", true));
    step("1h", job -> job.edit(manifest -> manifest.runPolicy("suspend", false)));
    step("7s", JobScenario::runAll);

    assertThat(timesOf(MetricDefinition.TIME_TO_START)).isEqualTo("1 in 7 s");
  }

  @Test
  void anotherReplicasJobIsShownAndNotCounted() {
    owned = false;
    submit(workers(1, "Never"));
    step("1s", job -> job.runAll().exit("worker-0", 1));
    metrics.updateGauges(Stream.of(seen));

    assertThat(scrape().sum(MetricDefinition.CREATED) + scrape().sum(MetricDefinition.FAILED))
        .isZero();
    assertThat(scrape().sum(MetricDefinition.JOBS, "state=Failed")).isOne();
    assertThat(scrape().sum(MetricDefinition.JOBS)).isOne();
  }

  @Test
  void aNamespaceWithNoJobsIsDroppedOnlyAfterItsLastCountsCouldBeScraped() {
    submit(workers(1, "Never"));
    now = now.plus(JobMetrics.IDLE_SERIES_TTL.multipliedBy(2));
    metrics.updateGauges(Stream.of(seen));
    metrics.changed(new JobChange(seen, null));

    now = now.plus(JobMetrics.IDLE_SERIES_TTL);
    metrics.updateGauges(Stream.of());
    assertThat(scrape().sum(MetricDefinition.CREATED)).isOne();
    assertThat(scrape().sum(MetricDefinition.JOBS)).isZero();

    now = now.plusSeconds(1);
    metrics.updateGauges(Stream.of());
    assertThat(scrape().sum(MetricDefinition.CREATED)).isZero();

    now = now.plus(JobMetrics.ZEROED_SERIES_TTL).plusSeconds(1);
    metrics.updateGauges(Stream.of());
    assertThat(registry.scrape()).doesNotContain("job_namespace");
  }

  @Test
  void kindsHaveKubeflowsLabels() {
    assertThat(FrameworkRegistry.ALL.stream().map(Framework::label))
        .containsExactly(
            "tensorflow", "pytorch", "paddle", "xgboost", "jax", "trainingjob", "mpi", "trainjob");
  }

  private void submit(SampleJob sample) {
    seen = sample.set("/metadata/creationTimestamp", "'" + now + "'").read();
    metrics.changed(new JobChange(null, seen));
    scenario = sample.submit();
    step("0s", JobScenario::settle);
  }

  private void step(String later, Consumer<JobScenario> action) {
    now = now.plus(Durations.parse(later));
    action.accept(scenario.after(later));
    metrics.changed(new JobChange(seen, scenario.job()));
    seen = scenario.job();
  }

  private Scrape scrape() {
    return new Scrape(registry.scrape());
  }

  private Map<String, Integer> restarts() {
    return countsBy("cause", MetricDefinition.RESTARTS);
  }

  private Map<String, Integer> countsBy(String label, MetricDefinition metric) {
    return scrape().samples(metric.id()).stream()
        .filter(sample -> sample.value() > 0)
        .collect(toMap(sample -> sample.labels().get(label), sample -> (int) sample.value()));
  }

  private String timesOf(MetricDefinition metric) {
    return "%.0f in %.0f s"
        .formatted(scrape().sum(metric.id() + "_count"), scrape().sum(metric.id() + "_sum"));
  }
}
