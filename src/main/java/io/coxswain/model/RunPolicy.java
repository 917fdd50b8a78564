package io.coxswain.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The limits on a job's run, and what is cleaned up after it. Null means no limit.
 *
 * @param ttl the job's own TTL; {@link RetentionPolicy} has the administrator's
 * @param managedElsewhere whether {@code managedBy} names another controller
 */
public record RunPolicy(
    CleanPodPolicy cleanPodPolicy,
    @Nullable Duration ttl,
    @Nullable Duration deadline,
    @Nullable Integer backoffLimit,
    boolean suspend,
    boolean managedElsewhere) {}
