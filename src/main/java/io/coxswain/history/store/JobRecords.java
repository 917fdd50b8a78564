package io.coxswain.history.store;

import io.coxswain.history.timeline.Timeline;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import tools.jackson.databind.node.ObjectNode;

/** Finds single jobs' records. */
final class JobRecords {
  private JobRecords() {}

  static Optional<RecordedJob> find(
      Handle sql, ResourceKind kind, String namespace, String name, String uid) {
    Query query =
        sql.createQuery(
            "SELECT j.id, j.uid, j.created_at, j.deleted_at, d.detail, d.manifest, d.timeline FROM"
                + " jobs j JOIN documents d ON d.job = j.id WHERE j.namespace = :namespace AND"
                + " j.name = :name AND j.kind = :kind"
                + (uid.isEmpty() ? "" : " AND j.uid = :uid")
                + " ORDER BY j.created_at DESC, j.id DESC LIMIT 1");
    return query
        .bindMap(Map.of("kind", kind.name(), "namespace", namespace, "name", name, "uid", uid))
        .map(
            (row, unused) ->
                new RecordedJob(
                    row.getLong("id"),
                    row.getString("uid"),
                    Rows.time(row, "created_at"),
                    Rows.optionalTime(row, "deleted_at"),
                    (ObjectNode) Json.parse(row.getString("detail")),
                    row.getString("manifest"),
                    parse(row.getString("timeline"))))
        .findOne();
  }

  static Optional<Timeline> timelineOf(Handle sql, long job) {
    return sql.select("SELECT timeline FROM documents WHERE job = ?", job)
        .mapTo(String.class)
        .findOne()
        .map(JobRecords::parse);
  }

  private static Timeline parse(String timeline) {
    return Json.MAPPER.readValue(timeline, Timeline.class);
  }
}
