package io.coxswain.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The limits on a job's life. Null means no limit.
 *
 * @param ttl the job's own; see {@link RetentionPolicy} for the administrator's
 */
public record RunPolicy(
    CleanPodPolicy cleanPodPolicy,
    @Nullable Duration ttl,
    @Nullable Duration deadline,
    @Nullable Integer backoffLimit,
    boolean suspend,
    boolean managedElsewhere) {}
