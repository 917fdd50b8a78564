package io.coxswain.model;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Where a kind departs from Kubeflow's ways.
 *
 * @param cleanPodPolicy the least that is cleaned up after a job that sets no policy
 * @param backoffLimit for a job that sets none
 * @param mostLeftovers no pod of the deciding role is created while more of its failed or retired
 *     pods than this still exist
 * @param elasticity set if the cluster-wide autoscaler sizes the deciding role
 */
public record KindTraits(
    CleanPodPolicy cleanPodPolicy,
    @Nullable Integer backoffLimit,
    int maxOldPods,
    @Nullable Elasticity elasticity,
    OwnStatus ownStatus) {

  public static final KindTraits DEFAULT =
      new KindTraits(
          CleanPodPolicy.NONE, null, Integer.MAX_VALUE, null, (job, next, pods) -> Map.of());

  /** The sizes that a role may have. */
  public record Elasticity(int min, int max) {}

  /** Restates a status in the fields that the kind's own clients read. */
  @FunctionalInterface
  public interface OwnStatus {
    /**
     * The fields, by name.
     *
     * @param job has the stored status
     * @param live the current pods that have not ended
     */
    Map<String, JsonNode> of(Job job, JobStatus next, List<ObservedPod> live);
  }
}
