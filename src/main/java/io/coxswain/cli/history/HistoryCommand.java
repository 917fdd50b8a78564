package io.coxswain.cli.history;

import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobName;
import io.coxswain.cli.client.ListFlags;
import io.coxswain.cli.client.OperatorClient;
import io.coxswain.cli.client.ServerFlags;
import io.coxswain.cli.client.Terminal;
import io.coxswain.cli.status.TableFlags;
import io.coxswain.text.Json;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code history} command, which lists the jobs that the operator has recorded. */
@Command(
    name = "history",
    header = "Lists past and present jobs, newest first.",
    description = "Asks the operator, which must keep a history.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Shown", "1:The history cannot be read", "2:The command line is wrong"})
public final class HistoryCommand implements Callable<Integer> {
  private static final int MAX_LIMIT = 100_000;

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "TEXT",
      arity = "0..1",
      description = "Only jobs whose names contain this.")
  String search = "";

  @Mixin ClusterFlags cluster = new ClusterFlags();
  @Mixin ListFlags list = new ListFlags();

  @Option(
      names = "--state",
      paramLabel = "STATE",
      completionCandidates = ListFlags.States.class,
      description = "Only jobs in this state, such as Failed.")
  String state = "";

  @Mixin TableFlags table = new TableFlags();

  @Option(names = "--limit", paramLabel = "N", description = "The most jobs to list. Default: 50.")
  int limit = 50;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json as the HTTP API has it. Default: text.")
  String output = "text";

  @Mixin ServerFlags server = new ServerFlags();

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    Map<String, String> parameters = terminal.readArguments(this::readArguments);
    String format =
        terminal.readArguments(() -> Terminal.choose("--output", output, "text", "json"));
    try (ClusterSession session = new ClusterSession(cluster);
        OperatorClient operator = new OperatorClient(session, server)) {
      parameters.put("namespace", list.scope(session));
      JsonNode page = read(operator, parameters);
      List<JsonNode> jobs = page.path("items").valueStream().toList();
      if (format.equals("json")) {
        terminal.print(page);
      } else {
        terminal.print(HistoryTable.of(jobs, list.allNamespaces(), table, Instant.now()));
      }
      if (jobs.isEmpty()) {
        terminal.note("the history has no such jobs in " + JobName.describe(list.scope(session)));
      } else if (page.hasNonNull("next")) {
        terminal.note("there are more; raise --limit, or narrow the list");
      }
      return ExitCode.OK;
    }
  }

  private Map<String, String> readArguments() {
    server.check();
    table.check();
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new BadParameterException(
          "--limit", Integer.toString(limit), "write a whole number from 1 to " + MAX_LIMIT);
    }
    Map<String, String> parameters = list.parameters(cluster);
    parameters.putAll(
        Map.of("state", state, "search", search, "sort", table.sortKey(), "order", table.order()));
    JobFilter.parse(parameters);
    return parameters;
  }

  /** Joins as many of the operator's pages as the limit takes. */
  private JsonNode read(OperatorClient operator, Map<String, String> parameters)
      throws InterruptedException {
    ObjectNode all = Json.object();
    ArrayNode items = all.putArray("items");
    String cursor = "";
    do {
      parameters.putAll(Map.of("cursor", cursor, "limit", Integer.toString(limit - items.size())));
      JsonNode page = operator.get("/history", parameters);
      page.path("items").forEach(items::add);
      cursor = Json.text(page, "next");
    } while (!cursor.isEmpty() && items.size() < limit);
    return all.put("next", cursor.isEmpty() ? null : cursor);
  }
}
