package io.coxswain.metrics;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.independentWorkers;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.trainingjob.TrainingJobs;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks a real operator's metrics after one job has recovered and succeeded, and another has
 * failed.
 */
class MetricsIT {
  private static final TestNamespace NS = TestCluster.shared().namespace();
  private static final Path MONITORING = Path.of("k8s", "monitoring");
  private static final Pattern SELECTOR = Pattern.compile("([a-z]\\w*)(?:\\{([^}]*)})?");
  private static final Pattern GROUPING = Pattern.compile("\\b(?:by|on) \\(([^)]*)\\)");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)(=~?)\"([^\"]*)\"");

  private static Scrape first;

  @BeforeAll
  static void runTwoJobs(@TempDir Path directory) throws IOException, InterruptedException {
    try (CoxswainProcess operator =
        CoxswainProcess.serve(NS, "--history-url=" + directory.resolve("history.db"))) {
      ObjectNode zebra =
          Manifests.with(independentWorkers("zebra", 2, "ExitCode"), "avoid-node-after", "1");
      zebra.withObject("/spec/tfReplicaSpecs/Worker/template/spec").put("nodeName", "gpu-7");
      NS.start(zebra, 2);
      NS.awaitReplacement("zebra-worker-1", NS.exit("zebra-worker-1", 137));
      NS.run("zebra-worker-1");
      NS.await("zebra", JobState.RUNNING);
      // This gauge has a series only while an unfinished job avoids a node.
      eventually(
          () ->
              assertThat(Scrape.of(operator).sum(MetricDefinition.AVOIDING_NODE, "node=gpu-7"))
                  .isOne());
      String avoidedNodes =
          Scrape.of(operator)
              .text()
              .lines()
              .filter(line -> line.contains(MetricDefinition.AVOIDING_NODE.id()))
              .collect(joining("\n", "", "\n"));
      NS.exit("zebra-worker-0", 0);
      NS.await("zebra", JobState.SUCCEEDED);

      NS.start(withRunPolicy(tfJob("okapi", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"), 1);
      NS.exit("okapi-worker-0", 1);
      eventually(() -> assertThat(Scrape.of(operator).sum(MetricDefinition.DELETED)).isOne());
      eventually(() -> assertThat(Scrape.of(operator).sum(MetricDefinition.JOBS)).isOne());
      first = new Scrape(Scrape.of(operator).text() + avoidedNodes);
      assertThat(operator.log()).doesNotContain("WARN", "ERROR");
      operator.signal("TERM");
      operator.awaitExit();
    }
  }

  @Test
  void eachTransitionIsCountedOnce() {
    assertThat(
            first.sum(
                MetricDefinition.CREATED, "job_namespace=" + NS.name(), "framework=tensorflow"))
        .isEqualTo(2);
    assertThat(first.sum(MetricDefinition.SUCCEEDED)).isOne();
    assertThat(first.sum(MetricDefinition.FAILED)).isOne();
    assertThat(first.sum(MetricDefinition.RESTARTED)).isOne();
    assertThat(first.sum(MetricDefinition.RESTARTS, "cause=failure")).isOne();
    assertThat(first.sum(MetricDefinition.RESTARTS_BY_REASON, "reason=KilledBySignal")).isOne();
    assertThat(first.sum(MetricDefinition.FINISHED, "state=Succeeded")).isOne();
    assertThat(first.sum(MetricDefinition.FINISHED, "state=Failed", "reason=PodFailed")).isOne();
    assertThat(first.sum(MetricDefinition.COLLECTED, "state=Failed")).isOne();
    assertThat(first.sum("coxswain_job_start_seconds_count")).isEqualTo(2);
    assertThat(first.sum("coxswain_job_recovery_seconds_count")).isOne();
  }

  @Test
  void replicasShareTheCountingAndCountNothingFromBeforeTheyStarted() {
    int jobs = 24;
    try (EmbeddedOperator one = startReplica();
        EmbeddedOperator other = startReplica()) {
      Supplier<Scrape> both = () -> new Scrape(scrape(one).text() + scrape(other).text());
      double shards = first.sum(MetricDefinition.SHARDS);
      eventually(
          () ->
              assertThat(Stream.of(one, other).map(MetricsIT::scrape))
                  .allMatch(scrape -> scrape.sum(MetricDefinition.SHARDS_HELD) > shards / 4));
      eventually(() -> assertThat(both.get().sum(MetricDefinition.SHARDS_HELD)).isEqualTo(shards));

      IntStream.range(0, jobs).forEach(each -> NS.submit(tfJob("tapir-" + each, 1, "Never")));
      IntStream.range(0, jobs)
          .forEach(each -> NS.awaitPods("tapir-" + each, 1).keySet().forEach(NS::run));

      eventually(
          () ->
              assertThat(both.get().sum(MetricDefinition.JOBS, "state=Running"))
                  .isEqualTo(2 * jobs));
      assertThat(scrape(one).sum(MetricDefinition.CREATED)).isPositive().isLessThan(jobs);
      Scrape sum = both.get();
      assertThat(sum.sum(MetricDefinition.CREATED)).isEqualTo(jobs);
      assertThat(sum.sum(MetricDefinition.JOBS, "state=Succeeded")).isEqualTo(2);
      assertThat(sum.sum(MetricDefinition.SUCCEEDED) + sum.sum(MetricDefinition.RESTARTS)).isZero();
    }
  }

  @Test
  void theOperatorsOwnWorkIsMeasured() {
    assertThat(first.sum(MetricDefinition.READY)).isOne();
    assertThat(first.sum(MetricDefinition.SHARDS_HELD))
        .isPositive()
        .isEqualTo(first.sum(MetricDefinition.SHARDS));
    assertThat(first.sum(MetricDefinition.PASS_ERRORS)).isZero();
    assertThat(first.sum("coxswain_reconcile_seconds_sum")).isPositive();
    assertThat(first.sum("coxswain_reconcile_delay_seconds_sum")).isPositive();
    assertThat(first.sum(MetricDefinition.REQUESTS, "verb=POST", "code=201"))
        .isGreaterThanOrEqualTo(7);
    assertThat(first.sum("vertx_http_server_requests_total")).isPositive();
    assertThat(first.sum("jvm_memory_used_bytes", "area=heap")).isPositive();
  }

  @Test
  void noLabelNamesAJob() {
    assertThat(first.text()).doesNotContain("zebra", "okapi", ApiPaths.uidOf(NS.job("zebra")));
  }

  @Test
  void theListOfMetricsMatchesTheScrapeAndTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs", "metrics.md"));
    for (MetricDefinition metric : MetricDefinition.values()) {
      boolean histogram = metric.type() == MetricDefinition.Type.HISTOGRAM;
      assertThat(first.text())
          .contains("# TYPE %s %s\n".formatted(metric.id(), Setting.spell(metric.type())));
      assertThat(first.samples(metric.id() + (histogram ? "_count" : "")).get(0).labels().keySet())
          .containsExactlyInAnyOrderElementsOf(metric.labels());
      assertThat(manual).contains("`" + metric.id() + "`");
    }
  }

  @Test
  void theAlertsUseOnlyWhatIsScraped() throws IOException {
    JsonNode alerts = TrainingJobs.yaml(Files.readString(MONITORING.resolve("alerts.yaml")));
    assertThat(alerts.findValuesAsString("expr"))
        .isNotEmpty()
        .allSatisfy(MetricsIT::assertUsesOnlyScrapedSeries);
  }

  @Test
  void theDashboardUsesOnlyWhatIsScraped() throws IOException {
    JsonNode dashboard = Json.parse(Files.readString(MONITORING.resolve("dashboard.json")));
    assertThat(dashboard.findValuesAsString("expr"))
        .isNotEmpty()
        .allSatisfy(MetricsIT::assertUsesOnlyScrapedSeries);
  }

  /**
   * Asserts that each metric in the query exists, with the labels that the query selects and groups
   * by.
   */
  private static void assertUsesOnlyScrapedSeries(String query) {
    // Remove groupings, ranges, offsets, functions and operators, which leaves only the series.
    String series =
        GROUPING
            .matcher(query)
            .replaceAll("")
            .replaceAll(
                "\\[[^]]*]|\\w+\\s*\\(|\\b(and|or|offset \\w+)\\b|(offset )?\\$__\\w+", " ");
    Set<String> labels = new HashSet<>(Set.of("job", "instance"));
    List<MatchResult> selectors = SELECTOR.matcher(series).results().toList();
    assertThat(selectors).as(query).isNotEmpty();
    for (MatchResult selector : selectors) {
      String name = selector.group(1);
      assertThat(first.samples(name)).as(name).isNotEmpty();
      Map<String, String> present = first.samples(name).get(0).labels();
      labels.addAll(present.keySet());
      for (MatchResult label :
          MATCHER.matcher(String.valueOf(selector.group(2))).results().toList()) {
        assertThat(present).as(name).containsKey(label.group(1));
        if (label.group(2).equals("=")) {
          assertThat(first.sum(name, label.group(1) + "=" + label.group(3))).isNotNaN();
        }
      }
    }
    GROUPING
        .matcher(query)
        .results()
        .forEach(group -> assertThat(labels).as(query).contains(group.group(1).split(", ", -1)));
  }

  private static EmbeddedOperator startReplica() {
    return EmbeddedOperator.launch(NS, NS.cluster().kubeconfig(), "http.port: 0").ready();
  }

  private static Scrape scrape(EmbeddedOperator replica) {
    return Scrape.at(replica.httpPort());
  }
}
