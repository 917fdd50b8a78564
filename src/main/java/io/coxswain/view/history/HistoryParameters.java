package io.coxswain.view.history;

import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.history.store.JobSelection;
import io.coxswain.history.store.OutcomeFeed;
import io.coxswain.history.store.PageRequest;
import io.coxswain.history.store.UsageRequest;
import io.coxswain.history.store.Visibility;
import io.coxswain.history.timeline.Period;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Choices;
import io.coxswain.text.LabelSelector;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobQuery;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parameters of the history's requests. A bad one gives a {@link BadParameterException}.
 */
public final class HistoryParameters {
  public static final List<String> OF_PAGE =
      Stream.concat(JobQuery.PARAMETERS.stream(), Stream.of("sort", "order")).toList();
  public static final List<String> OF_OUTCOMES = JobQuery.PARAMETERS;
  public static final List<String> OF_USAGE =
      List.of("namespace", "kind", "labelSelector", "from", "to", "groupBy", "format");
  public static final String NOT_CONFIGURED =
      "This operator keeps no history. Its administrator can set history.url.";

  private static final Duration DEFAULT_PERIOD = Duration.ofDays(30);
  private static final String LABEL = "label:";

  private final Map<String, String> given;

  public HistoryParameters(Map<String, String> given) {
    this.given = given;
  }

  public JobFilter filter() {
    return JobFilter.parse(given);
  }

  /** Returns the kinds that the filter includes. */
  public List<ResourceKind> kinds() {
    ResourceKind only = filter().kind();
    return only == null
        ? FrameworkRegistry.ALL.stream().map(Framework::kind).toList()
        : List.of(only);
  }

  /** Selects what the filter matches. The visibility is null for a caller who may see every job. */
  public JobSelection selection(@Nullable Visibility visibility) {
    JobFilter filter = filter();
    ResourceKind kind = filter.kind();
    return new JobSelection(
        filter.namespace(),
        kind == null ? "" : kind.name(),
        filter.state(),
        filter.search(),
        filter.labels(),
        visibility);
  }

  public int limit() {
    return JobQuery.parse(Map.of("limit", text("limit"))).limit();
  }

  public PageRequest page(JobSelection jobs) {
    String key = text("sort");
    if (key.chars().anyMatch(Character::isISOControl)) {
      throw new BadParameterException("sort", key, "name a key of the jobs' results");
    }
    String cursor = text("cursor");
    PageRequest.Position after =
        cursor.isEmpty()
            ? null
            : PageRequest.Position.parse(cursor)
                .orElseThrow(
                    () ->
                        new BadParameterException(
                            "cursor", cursor, "pass the value of next from a page"));
    return new PageRequest(
        jobs,
        key,
        choice("order", key.isEmpty() ? "desc" : "asc", "asc", "desc").equals("desc"),
        limit(),
        after);
  }

  public String outcomeCursor() {
    if (!OutcomeFeed.isCursor(text("cursor"))) {
      throw new BadParameterException(
          "cursor", text("cursor"), "pass a cursor from this feed, or now, or none");
    }
    return text("cursor");
  }

  public UsageRequest usage(JobSelection jobs, Instant now) {
    Instant to = time("to").orElse(now.truncatedTo(ChronoUnit.MILLIS));
    Instant from = time("from").orElse(to.minus(DEFAULT_PERIOD));
    if (!from.isBefore(to)) {
      throw new BadParameterException("from", text("from"), "it must be before " + to);
    }
    String groupBy = text("groupBy");
    if (groupBy.regionMatches(true, 0, LABEL, 0, LABEL.length())
        && LabelSelector.isKey(groupBy.substring(LABEL.length()))) {
      return new UsageRequest(
          jobs,
          new Period(from, to),
          UsageRequest.GroupBy.LABEL,
          groupBy.substring(LABEL.length()));
    }
    UsageRequest.GroupBy plain =
        Choices.match(
                groupBy.isEmpty() ? "namespace" : groupBy,
                List.of(
                    UsageRequest.GroupBy.NAMESPACE,
                    UsageRequest.GroupBy.NODE,
                    UsageRequest.GroupBy.CAUSE))
            .orElseThrow(
                () ->
                    new BadParameterException(
                        "groupBy", groupBy, "use namespace, node, cause or label:KEY"));
    return new UsageRequest(jobs, new Period(from, to), plain, "");
  }

  public boolean wantsCsv() {
    return choice("format", "json", "json", "csv").equals("csv");
  }

  private String text(String name) {
    return given.getOrDefault(name, "");
  }

  private String choice(String name, String byDefault, String... choices) {
    return text(name).isEmpty()
        ? byDefault
        : Choices.match(text(name), List.of(choices))
            .orElseThrow(
                () ->
                    new BadParameterException(
                        name, text(name), "use " + Choices.anyOf(List.of(choices))));
  }

  private Optional<Instant> time(String name) {
    // A plus sign that was typed into a URL arrives as a space.
    String text = text(name).replaceFirst(" (\\d\\d:\\d\\d)$", "+$1");
    if (text.isEmpty()) {
      return Optional.empty();
    }
    BadParameterException malformed =
        new BadParameterException(
            name,
            text(name),
            "write a date such as 2026-03-01, or a time such as 2026-03-01T08:00:00Z");
    if (!text.matches("\\d{4}-.*")) {
      throw malformed;
    }
    try {
      return Optional.of(
          (text.length() == 10
                  ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
                  : OffsetDateTime.parse(text).toInstant())
              .truncatedTo(ChronoUnit.MILLIS));
    } catch (DateTimeParseException e) {
      throw malformed;
    }
  }
}
