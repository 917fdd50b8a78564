package io.coxswain.history.store;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.status.JobState;
import io.coxswain.text.LabelSelector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Selects recorded jobs. An empty or null field matches every job.
 *
 * @param search text that the job's name must contain
 * @param visibility null for a caller who may see every job
 */
public record JobSelection(
    String namespace,
    String kind,
    @Nullable JobState state,
    String search,
    LabelSelector labels,
    @Nullable Visibility visibility) {
  public static final JobSelection ALL =
      new JobSelection("", "", null, "", LabelSelector.EVERYTHING, null);

  /** Prepares a query in which {@code {selected}} stands for this condition on {@code jobs j}. */
  Query query(Handle sql, String statement) {
    Conditions conditions = new Conditions();
    if (!namespace.isEmpty()) {
      conditions.add("j.namespace = " + conditions.value(namespace));
    }
    if (!kind.isEmpty()) {
      conditions.add("j.kind = " + conditions.value(kind));
    }
    if (state != null) {
      conditions.add("j.state = " + conditions.value(state.name()));
    }
    if (!search.isEmpty()) {
      // No name has any other character, so the text needs no escaping.
      conditions.add(
          search.matches("[-a-z0-9.]+")
              ? "j.name LIKE " + conditions.value("%" + search + "%")
              : "1 = 0");
    }
    labels
        .requirements()
        .forEach(requirement -> conditions.add(conditionOf(requirement, conditions)));
    if (visibility != null) {
      conditions.add(conditionOf(visibility, conditions));
    }
    return sql.createQuery(statement.replace("{selected}", String.join(" AND ", conditions.all)))
        .bindMap(conditions.values);
  }

  private static String conditionOf(LabelSelector.Requirement requirement, Conditions conditions) {
    String label =
        "l.name = "
            + conditions.value(requirement.key())
            + (requirement.values().isEmpty()
                ? ""
                : " AND l.value IN " + conditions.list(requirement.values().stream()));
    return switch (requirement.operator()) {
      case IN -> "j.id IN (SELECT l.job FROM labels l WHERE " + label + ")";
      case EXISTS -> "EXISTS (SELECT 1 FROM labels l WHERE l.job = j.id AND " + label + ")";
      case NOT_IN, DOES_NOT_EXIST ->
          "NOT EXISTS (SELECT 1 FROM labels l WHERE l.job = j.id AND " + label + ")";
    };
  }

  /** The grants form a table, because SQLite refuses a chain of more than 1,000 alternatives. */
  private static String conditionOf(Visibility visible, Conditions conditions) {
    List<String> alternatives = new ArrayList<>();
    if (!visible.everywhere().isEmpty()) {
      alternatives.add("j.kind IN " + conditions.list(visible.everywhere().stream()));
    }
    if (!visible.grants().isEmpty()) {
      alternatives.add(
          "j.namespace IN "
              + conditions.list(
                  visible.grants().stream().map(Visibility.Grant::namespace).distinct())
              + " AND EXISTS (SELECT 1 FROM (VALUES "
              + visible.grants().stream()
                  .map(
                      grant ->
                          conditions.list(
                              Stream.of(
                                  grant.namespace(), grant.kind(), grant.since().toEpochMilli())))
                  .collect(joining(", "))
              + ") g WHERE g.column1 = j.namespace AND g.column2 = j.kind AND g.column3 <="
              + " j.created_at)");
    }
    return alternatives.isEmpty() ? "1 = 0" : "(" + String.join(" OR ", alternatives) + ")";
  }

  /** Collects conditions and their values. No value ever becomes part of the statement's text. */
  private static final class Conditions {
    final List<String> all = new ArrayList<>(List.of("1 = 1"));
    final Map<String, Object> values = new HashMap<>();

    void add(String condition) {
      all.add(condition);
    }

    String value(Object value) {
      String name = "v" + values.size();
      values.put(name, value);
      return ":" + name;
    }

    String list(Stream<?> items) {
      return items.map(this::value).collect(joining(", ", "(", ")"));
    }
  }
}
