package io.coxswain.cli.history;

import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.ListFlags;
import io.coxswain.cli.client.OperatorClient;
import io.coxswain.cli.client.ServerFlags;
import io.coxswain.cli.client.Terminal;
import io.coxswain.text.Choices;
import io.coxswain.text.Durations;
import io.coxswain.text.LabelSelector;
import io.coxswain.text.LogSanitizer;
import io.coxswain.view.BadParameterException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code usage} command, which says where the jobs' accelerator hours went. */
@Command(
    name = "usage",
    header = "Shows where the jobs' accelerator hours went.",
    description =
        "Splits them into starting, training, stalled and recovering. Asks the operator, which must"
            + " keep a history.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Shown", "1:The history cannot be read", "2:The command line is wrong"})
public final class UsageCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "A date in UTC, an RFC 3339 time, or how long ago, such as 7d. Default: 30 days before"
              + " the end.")
  String from = "";

  @Option(names = "--to", paramLabel = "TIME", description = "The same for the end. Default: now.")
  String to = "";

  @Option(
      names = "--group-by",
      paramLabel = "GROUP",
      completionCandidates = Groups.class,
      description = "namespace, node, cause or label:KEY. Default: namespace.")
  String groupBy = "namespace";

  @Option(names = "--pod-hours", description = "Show pod hours, even if the jobs had accelerators.")
  boolean podHours;

  @Mixin ClusterFlags cluster = new ClusterFlags();
  @Mixin ListFlags list = new ListFlags();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json or csv as the HTTP API has them. Default: text.")
  String output = "text";

  @Mixin ServerFlags server = new ServerFlags();

  /** The values of {@code --group-by} that need no key. */
  static final class Groups implements Iterable<String> {
    static final List<String> ALL = List.of("namespace", "node", "cause");

    @Override
    public Iterator<String> iterator() {
      return ALL.iterator();
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    Map<String, String> parameters = terminal.readArguments(this::readArguments);
    String format =
        terminal.readArguments(() -> Terminal.choose("--output", output, "text", "json", "csv"));
    try (ClusterSession session = new ClusterSession(cluster);
        OperatorClient operator = new OperatorClient(session, server)) {
      parameters.put("namespace", list.scope(session));
      switch (format) {
        case "csv" -> {
          parameters.put("format", format);
          terminal.print(
              LogSanitizer.printable(operator.getText("/usage", parameters)).lines().toList());
        }
        case "json" -> terminal.print(operator.get("/usage", parameters));
        default -> terminal.print(UsageTable.of(operator.get("/usage", parameters), podHours));
      }
      return ExitCode.OK;
    }
  }

  private Map<String, String> readArguments() {
    server.check();
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Optional<Instant> start = timeOf("--from", from, now);
    Optional<Instant> end = timeOf("--to", to, now);
    if (start.isPresent() && !start.get().isBefore(end.orElse(now))) {
      throw new IllegalArgumentException(
          "--from must be earlier than --to, which is now by default");
    }
    Map<String, String> parameters = list.parameters(cluster);
    parameters.put("from", start.map(Instant::toString).orElse(""));
    parameters.put("to", end.map(Instant::toString).orElse(""));
    parameters.put("groupBy", readGroup());
    return parameters;
  }

  private String readGroup() {
    String prefix = "label:";
    if (groupBy.startsWith(prefix) && LabelSelector.isKey(groupBy.substring(prefix.length()))) {
      return groupBy;
    }
    return Choices.match(groupBy, Groups.ALL)
        .orElseThrow(
            () ->
                new BadParameterException(
                    "--group-by", groupBy, "use namespace, node, cause or label:KEY"));
  }

  static Optional<Instant> timeOf(String option, String text, Instant now) {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    try {
      if (text.matches("\\d.*(?i)[dhms]")) {
        return Optional.of(now.minus(Durations.parse(text)));
      }
      return Optional.of(
          text.contains(":")
              ? OffsetDateTime.parse(text).toInstant()
              : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant());
    } catch (DateTimeParseException | IllegalArgumentException e) {
      throw new BadParameterException(
          option, text, "write 2030-01-31, 2030-01-31T08:00:00Z, or how long ago, such as 7d");
    }
  }
}
