package io.coxswain.history.store;

import io.coxswain.history.timeline.Timeline;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One job's record, without its logs and its spans.
 *
 * @param deleted null while the job exists
 * @param detail the job's details as they last were, with no text from its logs
 * @param manifest JSON text, or empty if it is not known
 */
public record RecordedJob(
    long id,
    String uid,
    Instant created,
    @Nullable Instant deleted,
    ObjectNode detail,
    String manifest,
    Timeline timeline) {}
