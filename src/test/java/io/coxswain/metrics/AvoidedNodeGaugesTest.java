package io.coxswain.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class AvoidedNodeGaugesTest {
  private final PrometheusMeterRegistry registry = MetricsRegistry.newRegistry();
  private final AvoidedNodeGauges gauges = new AvoidedNodeGauges(registry);

  private static JobScenario failedOn(String node) {
    return SampleJob.workers(1, "ExitCode")
        .setting("avoid-node-after", "1")
        .submit()
        .kubelet("worker-0", node, PodStateBuilder::running)
        .exit("worker-0", 137);
  }

  @Test
  void aNodeHasASeriesForAsLongAsAnUnfinishedJobAvoidsIt() {
    List<JobScenario> jobs = List.of(failedOn("a"), failedOn("a"), failedOn("b"));
    gauges.update(jobs.stream().map(JobScenario::job));
    assertThat(new Scrape(registry.scrape()).sum(MetricDefinition.AVOIDING_NODE, "node=a"))
        .isEqualTo(2);
    assertThat(registry.scrape()).contains("node=\"b\"");

    jobs.get(2).run("worker-0").exit("worker-0", 0);
    gauges.update(jobs.stream().map(JobScenario::job));

    assertThat(registry.scrape()).contains("node=\"a\"").doesNotContain("node=\"b\"");
  }
}
