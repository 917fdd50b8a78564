package io.coxswain.history.store;

import io.coxswain.history.logs.RunLog;
import io.coxswain.history.timeline.Timeline;
import io.coxswain.model.Job;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one replica knows of a job at one time.
 *
 * @param summary the job as a list shows it
 * @param detail the job's details, with no text from its logs
 * @param manifest JSON text, or empty if it is not known
 * @param logs those that have not been written yet
 * @param complete whether the job has ended, and no more logs will follow
 * @param certainUntil the time before which the job's usage may be counted in metrics
 * @param deleted null while the job exists
 */
public record JobSnapshot(
    Job job,
    ObjectNode summary,
    ObjectNode detail,
    String manifest,
    Timeline timeline,
    List<RunLog> logs,
    boolean complete,
    Instant time,
    Instant certainUntil,
    @Nullable Instant deleted) {}
