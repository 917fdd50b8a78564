package io.coxswain.model.observed;

import io.coxswain.model.status.ReasonCode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something outside the planner that a job waits for.
 *
 * @param retryAt when to plan again, or null if an event will wake the job
 */
public record ObservedWait(ReasonCode code, String message, @Nullable Instant retryAt) {}
