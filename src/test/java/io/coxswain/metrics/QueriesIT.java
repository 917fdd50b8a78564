package io.coxswain.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.trainingjob.TrainingJobs;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Evaluates the alerts, the queries of the manual and the dashboard with {@code promtool test
 * rules}. Each query becomes a recording rule, so that the cases test the very text that users get.
 */
@MostlyWaits
class QueriesIT {
  private static final Path MONITORING = Path.of("k8s", "monitoring");
  private static final Path CASES = Path.of("src", "test", "resources", "monitoring", "cases.yaml");
  private static final Pattern QUERY = Pattern.compile("```promql\\n(.*?)```", Pattern.DOTALL);

  @Test
  void everyCasePasses(@TempDir Path folder) throws Exception {
    Optional<Path> promtool = Promtool.locate();
    Assumptions.assumeTrue(promtool.isPresent(), "Put promtool on PATH to test the rules");
    ObjectNode queries = Json.object();
    ArrayNode rules =
        queries.putArray("groups").addObject().put("name", "queries").putArray("rules");
    Stream.of(manualsQueries(), dashboardsQueries())
        .forEach(
            named ->
                named.forEach(
                    (name, query) -> rules.addObject().put("record", name).put("expr", query)));
    Files.writeString(folder.resolve("queries.json"), Json.write(queries));
    Files.writeString(folder.resolve("alerts.json"), Json.write(alerts()));
    Files.copy(CASES, folder.resolve("cases.yaml"));

    assertThat(
            Promtool.run(folder, promtool.orElseThrow().toString(), "test", "rules", "cases.yaml"))
        .contains("SUCCESS");
  }

  @Test
  void everyAlertAndEveryQueryOfTheManualHasACase() throws IOException {
    List<String> alerts = alerts().findValuesAsString("alert");

    assertThat(Files.readString(CASES)).contains(alerts).contains(manualsQueries().keySet());
    assertThat(Files.readString(Path.of("docs", "metrics.md"))).contains(alerts);
  }

  private static JsonNode alerts() throws IOException {
    return TrainingJobs.yaml(Files.readString(MONITORING.resolve("alerts.yaml"))).path("spec");
  }

  private static Map<String, String> manualsQueries() throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    QUERY
        .matcher(Files.readString(Path.of("docs", "metrics.md")))
        .results()
        .forEach(block -> queries.put("manual:" + (queries.size() + 1), block.group(1)));
    return queries;
  }

  /** Fills in Grafana's variables as for a graph of all namespaces with a point each minute. */
  private static Map<String, String> dashboardsQueries() throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (JsonNode panel :
        Json.parse(Files.readString(MONITORING.resolve("dashboard.json"))).path("panels")) {
      for (JsonNode target : panel.path("targets")) {
        queries.put(
            "panel:" + panel.path("id") + Json.text(target, "refId"),
            Json.text(target, "expr")
                .replace("$__interval_ms", "60000")
                .replace("$__interval", "1m")
                .replace("$__rate_interval", "4m")
                .replace("$namespace", ".*"));
      }
    }
    return queries;
  }
}
