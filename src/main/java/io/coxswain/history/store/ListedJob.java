package io.coxswain.history.store;

import io.coxswain.history.timeline.PhaseTotals;
import io.coxswain.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A recorded job in a list.
 *
 * @param summary the job as the live list last showed it
 * @param deleted null while the job exists
 * @param cursor continues the list after this job
 */
public record ListedJob(
    ObjectNode summary, PhaseTotals acceleratorHours, @Nullable Instant deleted, String cursor) {
  static final String COLUMNS = "j.id, j.created_at, j.deleted_at, d.summary, d.accelerator_hours";

  static ListedJob of(ResultSet row, String cursor) throws SQLException {
    return new ListedJob(
        (ObjectNode) Json.parse(row.getString("summary")),
        Json.read(Json.parse(row.getString("accelerator_hours")), PhaseTotals.class),
        Rows.optionalTime(row, "deleted_at"),
        cursor);
  }
}
