package io.coxswain.model;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The defaults and limits in which a kind differs from Kubeflow's kinds. The success role is {@link
 * Workload#successRole}.
 *
 * @param cleanPodPolicy the policy of a job that sets none, unless the administrator's default
 *     removes more
 * @param ttl the TTL of a job that sets none
 * @param backoffLimit the limit of a job that sets none
 * @param needsNewPods why the kind's programs cannot restart in place, as a clause for the job's
 *     owner. It is empty if they can
 * @param elasticity null unless the cluster-wide autoscaler sizes the success role
 */
public record KindTraits(
    CleanPodPolicy cleanPodPolicy,
    @Nullable Duration ttl,
    @Nullable Integer backoffLimit,
    String needsNewPods,
    @Nullable Elasticity elasticity,
    GangScheduling.Defaults podGroup,
    OwnStatus ownStatus) {

  public static final KindTraits DEFAULT =
      new KindTraits(
          CleanPodPolicy.NONE, null, null, "", null, GangScheduling.Defaults.NONE, OwnStatus.NONE);

  public KindTraits needingNewPods(String why) {
    return new KindTraits(cleanPodPolicy, ttl, backoffLimit, why, elasticity, podGroup, ownStatus);
  }

  /** The smallest and the largest number of replicas that a role may have. */
  public record Elasticity(int min, int max) {}

  /** Computes the status fields that only this kind has, from the status that all kinds share. */
  @FunctionalInterface
  public interface OwnStatus {
    OwnStatus NONE = (job, next, live) -> Map.of();

    /**
     * Returns the fields by name.
     *
     * @param job the job, with the status that is stored now
     * @param next the status that is about to be written
     * @param live the job's current pods that have not ended
     */
    Map<String, JsonNode> of(Job job, JobStatus next, List<ObservedPod> live);
  }
}
