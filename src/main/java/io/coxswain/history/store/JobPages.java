package io.coxswain.history.store;

import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Lists recorded jobs. When they are sorted by a result, those that lack it follow, newest first.
 */
record JobPages(Handle sql, PageRequest request) {

  /** Returns one job more than the limit if another page follows. */
  List<ListedJob> select() {
    PageRequest.Position after = request.after();
    if (request.sortKey().isEmpty()) {
      return byCreation(after, request.descending(), request.limit() + 1);
    }
    if (after != null && after.result() == null) {
      return byCreation(after, true, request.limit() + 1);
    }
    List<ListedJob> jobs = new ArrayList<>(byResult(after));
    if (jobs.size() <= request.limit()) {
      jobs.addAll(byCreation(null, true, request.limit() + 1 - jobs.size()));
    }
    return jobs;
  }

  private List<ListedJob> byCreation(
      PageRequest.@Nullable Position after, boolean descending, int limit) {
    String where =
        (request.sortKey().isEmpty()
                ? ""
                : " AND NOT EXISTS (SELECT 1 FROM results r WHERE r.job = j.id AND r.name = :key)")
            + (after == null
                ? ""
                : " AND (j.created_at, j.id) " + (descending ? "<" : ">") + " (:value, :id)");
    Query query = page("j.created_at", "j.id", "jobs j", where, descending, limit);
    if (after != null) {
      query.bind("value", after.created()).bind("id", after.id());
    }
    return query
        .map(
            (row, unused) ->
                ListedJob.of(
                    row,
                    new PageRequest.Position(null, row.getLong("created_at"), row.getLong("id"))
                        .cursor()))
        .list();
  }

  private List<ListedJob> byResult(PageRequest.@Nullable Position after) {
    String where =
        " AND r.name = :key"
            + (after == null
                ? ""
                : " AND (r.value, r.job) " + (request.descending() ? "<" : ">") + " (:value, :id)");
    Query query =
        page(
            "r.value",
            "r.job",
            "results r JOIN jobs j ON j.id = r.job",
            where,
            request.descending(),
            request.limit() + 1);
    if (after != null) {
      query.bind("value", after.result()).bind("id", after.id());
    }
    return query
        .map(
            (row, unused) ->
                ListedJob.of(
                    row,
                    new PageRequest.Position(row.getDouble("sort_value"), 0, row.getLong("id"))
                        .cursor()))
        .list();
  }

  /** The documents are joined last, so that only those of the page are read. */
  private Query page(
      String value, String id, String tables, String where, boolean descending, int limit) {
    String order = descending ? "DESC" : "ASC";
    String statement =
        """
        SELECT %s, j.sort_value
        FROM (SELECT j.id, j.created_at, j.deleted_at, %s AS sort_value FROM %s WHERE {selected}%s ORDER BY %s %s, %s %s LIMIT :limit) j
        JOIN documents d ON d.job = j.id
        ORDER BY j.sort_value %s, j.id %s
        """
            .formatted(
                ListedJob.COLUMNS, value, tables, where, value, order, id, order, order, order);
    Query query = request.jobs().query(sql, statement).bind("limit", limit);
    return request.sortKey().isEmpty() ? query : query.bind("key", request.sortKey());
  }
}
