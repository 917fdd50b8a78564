package io.coxswain.api;

import static io.coxswain.fixture.Sample.workers;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.Sample;
import io.coxswain.fixture.Scene;
import io.coxswain.framework.Framework;
import io.coxswain.framework.Frameworks;
import io.coxswain.job.ChildKind;
import io.coxswain.job.Durations;
import io.coxswain.job.Job;
import io.coxswain.operator.JobChange;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The counts that follow from the statuses which the planner really writes. */
class JobMetricsTest {
  private final PrometheusMeterRegistry registry = Metrics.newRegistry();
  private boolean owned = true;
  private Instant now = Scene.START;
  private final JobMetrics metrics = new JobMetrics(registry, job -> owned, () -> now);
  private Scene scene;
  private Job seen;

  @Test
  void aJobsLifeIsCountedOnce() {
    submit(workers(2, "ExitCode").alone());
    step("30s", Scene::runAll);
    step("1m", job -> job.exit("worker-1", 137));
    step("20s", job -> job.run("worker-1"));
    step("1h", job -> job.exit("worker-0", 0));
    step("1h", Scene::settle);

    Scrape scrape = scrape();
    assertThat(scrape.sum(Metric.CREATED, "job_namespace=ml", "framework=tensorflow")).isOne();
    assertThat(scrape.sum(Metric.RESTARTED)).isOne();
    assertThat(scrape.sum(Metric.SUCCEEDED)).isOne();
    assertThat(scrape.sum(Metric.FAILED)).isZero();
    assertThat(timesOf(Metric.TIME_TO_START)).isEqualTo("1 in 30 s");
    assertThat(timesOf(Metric.TIME_TO_RECOVER)).isEqualTo("1 in 20 s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void restartsAreToldApartByCause(String recovery) {
    submit(workers(2, "ExitCode").setting("recovery", recovery).setting("stall-timeout", "10m"));
    step("1s", Scene::runAll);
    step("1s", job -> job.exit("worker-1", 137));
    assertThat(restarts()).isEqualTo(Map.of("failure", 1));

    step("1m", Scene::runAll);
    step("1s", job -> job.vanish(ChildKind.POD, "j-worker-0"));
    assertThat(restarts()).isEqualTo(Map.of("failure", 1, "disruption", 1));

    step("1m", Scene::runAll);
    step("10m", Scene::settle);
    assertThat(restarts()).isEqualTo(Map.of("failure", 1, "disruption", 1, "stall", 1));
    assertThat(timesOf(Metric.TIME_TO_START)).isEqualTo("1 in 1 s");
  }

  @Test
  void moreRestartsAtOnceThanTheHistoryHoldsAreAllCounted() {
    submit(workers(30, "ExitCode").alone());
    step("1s", Scene::runAll);
    step(
        "1s",
        job ->
            job.unseen(all -> IntStream.range(0, 30).forEach(i -> all.exit("worker-" + i, 137))));

    assertThat(restarts()).isEqualTo(Map.of("failure", 30));
    assertThat(scrape().sum(Metric.RESTARTED)).isEqualTo(30);
  }

  @Test
  void aJobThatWaitsForALostNodeIsShownUntilTheNodeIsOutOfService() {
    submit(workers(1, "Never"));
    step("1s", Scene::runAll);

    step("1s", job -> job.nodeDown("worker-0"));
    metrics.survey(Stream.of(seen));
    assertThat(scrape().sum(Metric.AWAITING_NODE, "job_namespace=ml")).isOne();

    step("1h", job -> job.nodeOutOfService("worker-0"));
    metrics.survey(Stream.of(seen));
    assertThat(scrape().sum(Metric.AWAITING_NODE, "job_namespace=ml")).isZero();
  }

  @Test
  void restartsInPlaceAreNotReplacements() {
    submit(workers(2, "OnFailure"));
    step("1s", Scene::runAll);
    step("1s", job -> job.kubelet("worker-1", pod -> pod.restartedInPlace(2)));
    step("1s", job -> job.exit("worker-1", 0));

    assertThat(restarts()).isEqualTo(Map.of("container", 2));
    assertThat(scrape().sum(Metric.RESTARTED)).isZero();
  }

  @Test
  void timeSpentSuspendedIsNotTimeToStart() {
    submit(workers(1, "Never").runPolicy("suspend", true));
    step("1h", job -> job.edit(manifest -> manifest.runPolicy("suspend", false)));
    step("7s", Scene::runAll);

    assertThat(timesOf(Metric.TIME_TO_START)).isEqualTo("1 in 7 s");
  }

  @Test
  void anotherReplicasJobIsShownAndNotCounted() {
    owned = false;
    submit(workers(1, "Never"));
    step("1s", job -> job.runAll().exit("worker-0", 1));
    metrics.survey(Stream.of(seen));

    assertThat(scrape().sum(Metric.CREATED) + scrape().sum(Metric.FAILED)).isZero();
    assertThat(scrape().sum(Metric.JOBS, "state=Failed")).isOne();
    assertThat(scrape().sum(Metric.JOBS)).isOne();
  }

  @Test
  void aNamespaceWithNoJobsIsDroppedOnlyAfterItsLastCountsCouldBeScraped() {
    submit(workers(1, "Never"));
    now = now.plus(JobMetrics.LINGER.multipliedBy(2));
    metrics.survey(Stream.of(seen));
    metrics.changed(new JobChange(seen, null));

    now = now.plus(JobMetrics.LINGER);
    metrics.survey(Stream.of());
    assertThat(scrape().sum(Metric.CREATED)).isOne();
    assertThat(scrape().sum(Metric.JOBS)).isZero();

    now = now.plusSeconds(1);
    metrics.survey(Stream.of());
    assertThat(registry.scrape()).doesNotContain("job_namespace");
  }

  @Test
  void kindsHaveKubeflowsLabels() {
    assertThat(Frameworks.ALL.stream().map(Framework::label))
        .containsExactly("tensorflow", "pytorch", "paddle", "xgboost", "jax", "trainingjob");
  }

  private void submit(Sample sample) {
    seen = sample.set("/metadata/creationTimestamp", "'" + now + "'").read();
    metrics.changed(new JobChange(null, seen));
    scene = sample.submit();
    step("0s", Scene::settle);
  }

  private void step(String later, Consumer<Scene> action) {
    now = now.plus(Durations.parse(later));
    action.accept(scene.after(later));
    metrics.changed(new JobChange(seen, scene.job()));
    seen = scene.job();
  }

  private Scrape scrape() {
    return new Scrape(registry.scrape());
  }

  private Map<String, Integer> restarts() {
    return scrape().samples(Metric.RESTARTS.id()).stream()
        .filter(sample -> sample.value() > 0)
        .collect(toMap(sample -> sample.labels().get("cause"), sample -> (int) sample.value()));
  }

  private String timesOf(Metric metric) {
    return "%.0f in %.0f s"
        .formatted(scrape().sum(metric.id() + "_count"), scrape().sum(metric.id() + "_sum"));
  }
}
