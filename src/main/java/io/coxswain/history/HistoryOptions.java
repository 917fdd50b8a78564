package io.coxswain.history;

import java.time.Duration;

/**
 * Where the history is kept, and for how long.
 *
 * @param maxAge how long a job is kept after its deletion from the cluster
 * @param gcWait how long the GC waits for a job that is due to be recorded
 * @param temporaryCluster whether the cluster ends with this process, as in local mode. Several
 *     such clusters may share a history, also at the same time
 */
public record HistoryOptions(
    HistoryUrl url, Duration maxAge, long maxBytes, Duration gcWait, boolean temporaryCluster) {}
