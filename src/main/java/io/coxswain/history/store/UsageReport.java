package io.coxswain.history.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.Phase;
import io.coxswain.history.timeline.Usage;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * The usage of a period, by group, largest first.
 *
 * @param groups one more than {@link #MAX_GROUPS} if there are too many, and then not all
 * @param gaps the times within the period for which whole jobs may be missing
 */
public record UsageReport(List<Group> groups, Group total, List<Period> gaps) {
  public static final int MAX_GROUPS = 10_000;

  /**
   * The part of a span that lies within the period. The two databases share no MIN of two values.
   */
  private static final String MILLIS =
      "(CASE WHEN s.ends_at < :to THEN s.ends_at ELSE :to END - CASE WHEN s.starts_at > :from THEN"
          + " s.starts_at ELSE :from END)";

  private static final String SPANS = " FROM spans s JOIN jobs j ON j.id = s.job";
  private static final String IN_PERIOD =
      " WHERE s.ends_at > :from AND s.starts_at < :to AND {selected}";

  /** The key is null for time that has no cause, and for jobs that lack the label. */
  public record Group(@Nullable String key, long jobs, Usage usage) {}

  static UsageReport of(Handle sql, UsageRequest request) {
    List<Group> groups = groupsOf(sql, request);
    boolean jobsAreInOneGroup =
        request.groupBy() == UsageRequest.GroupBy.NAMESPACE
            || request.groupBy() == UsageRequest.GroupBy.LABEL;
    long jobs =
        jobsAreInOneGroup
            ? groups.stream().mapToLong(Group::jobs).sum()
            : query(sql, request, "SELECT COUNT(DISTINCT s.job)" + SPANS + IN_PERIOD)
                .mapTo(Long.class)
                .one();
    return new UsageReport(
        groups,
        new Group(null, jobs, groups.stream().map(Group::usage).reduce(Usage.ZERO, Usage::plus)),
        RecordingGaps.within(sql, request.period()));
  }

  private static List<Group> groupsOf(Handle sql, UsageRequest request) {
    String key =
        switch (request.groupBy()) {
          case NAMESPACE -> "j.namespace";
          case NODE -> "COALESCE(NULLIF(s.fault_node, ''), s.node)";
          case CAUSE -> "NULLIF(s.cause, '')";
          case LABEL -> "(SELECT l.value FROM labels l WHERE l.job = j.id AND l.name = :label)";
        };
    String sums =
        Arrays.stream(Phase.values())
            .map(
                phase ->
                    ", SUM(CASE WHEN s.phase = '%1$s' THEN %2$s * s.accelerators ELSE 0 END) AS accelerators_%1$s, SUM(CASE WHEN s.phase = '%1$s' THEN %2$s ELSE 0 END) AS pods_%1$s"
                        .formatted(phase.text(), MILLIS))
            .collect(joining());
    return query(
            sql,
            request,
            "SELECT "
                + key
                + " AS group_key, COUNT(DISTINCT s.job) AS jobs"
                + sums
                + SPANS
                + IN_PERIOD
                + " GROUP BY 1 LIMIT "
                + (MAX_GROUPS + 1))
        .bind("label", request.label())
        .map(
            (row, unused) -> {
              Usage usage = Usage.ZERO;
              for (Phase phase : Phase.values()) {
                usage =
                    usage.plusMillis(
                        phase,
                        row.getDouble("accelerators_" + phase.text()),
                        row.getDouble("pods_" + phase.text()));
              }
              return new Group(row.getString("group_key"), row.getLong("jobs"), usage);
            })
        .list()
        .stream()
        .sorted(
            Comparator.comparingDouble((Group group) -> -group.usage.acceleratorHours().total())
                .thenComparingDouble(group -> -group.usage.podHours().total())
                .thenComparing(group -> requireNonNullElse(group.key, "")))
        .toList();
  }

  private static Query query(Handle sql, UsageRequest request, String statement) {
    return request
        .jobs()
        .query(sql, statement)
        .bind("from", request.period().from().toEpochMilli())
        .bind("to", request.period().to().toEpochMilli());
  }
}
