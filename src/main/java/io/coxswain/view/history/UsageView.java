package io.coxswain.view.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.coxswain.history.store.UsageReport;
import io.coxswain.history.store.UsageRequest;
import io.coxswain.history.timeline.Phase;
import io.coxswain.history.timeline.PhaseTotals;
import io.coxswain.text.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import tools.jackson.databind.node.ObjectNode;

/** Renders the usage of a period as JSON or CSV. */
public record UsageView(UsageRequest request, UsageReport report) {
  /** A spreadsheet takes a cell that begins with one of these for a formula. */
  private static final Pattern FORMULA =
      Pattern.compile("\\s*[-=+@].*|[\\t\\r\\n].*", Pattern.DOTALL);

  private static final int DECIMALS = 6;

  public ObjectNode toJson() {
    ObjectNode view =
        Json.object()
            .put("from", request.period().from().toString())
            .put("to", request.period().to().toString())
            .put("groupBy", groupBy());
    view.putArray("items")
        .addAll(
            report.groups().stream()
                .map(group -> withAmounts(Json.object().put("key", group.key()), group))
                .toList());
    view.set("total", withAmounts(Json.object(), report.total()));
    return view.set("gaps", HistoryView.periods(report.gaps()));
  }

  /** There is no row for the total, so that a sum over a column is right. */
  public String toCsv() {
    List<String> header = new ArrayList<>(List.of(groupBy(), "jobs"));
    for (String unit : List.of("accelerator_hours_", "pod_hours_")) {
      Arrays.stream(Phase.values()).forEach(phase -> header.add(unit + phase.text()));
      header.add(unit + "total");
    }
    return Stream.concat(Stream.of(header), report.groups().stream().map(UsageView::cells))
        .map(cells -> CSVFormat.RFC4180.format(cells.toArray()) + "\r\n")
        .collect(joining());
  }

  private String groupBy() {
    return request.groupBy().name().toLowerCase(Locale.ROOT)
        + (request.label().isEmpty() ? "" : ":" + request.label());
  }

  private static ObjectNode withAmounts(ObjectNode view, UsageReport.Group group) {
    view.put("jobs", group.jobs());
    view.set("acceleratorHours", HistoryView.phases(group.usage().acceleratorHours()));
    return view.set("podHours", HistoryView.phases(group.usage().podHours()));
  }

  /** A total is the sum of its rounded parts, so that a row adds up as it is printed. */
  private static List<String> cells(UsageReport.Group group) {
    String key = requireNonNullElse(group.key(), "");
    List<String> cells =
        new ArrayList<>(
            List.of(FORMULA.matcher(key).matches() ? "'" + key : key, Long.toString(group.jobs())));
    for (PhaseTotals hours : List.of(group.usage().acceleratorHours(), group.usage().podHours())) {
      BigDecimal total = BigDecimal.ZERO;
      for (Phase phase : Phase.values()) {
        BigDecimal part =
            BigDecimal.valueOf(hours.of(phase)).setScale(DECIMALS, RoundingMode.HALF_EVEN);
        cells.add(part.toPlainString());
        total = total.add(part);
      }
      cells.add(total.toPlainString());
    }
    return cells;
  }
}
