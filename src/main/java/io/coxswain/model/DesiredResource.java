package io.coxswain.model;

import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * A dependent resource that a kind wants to exist beside a job's pods, such as a
 * HorizontalPodAutoscaler. The planner creates it, keeps it up to date, and deletes it while the
 * job is suspended and when the job ends, unless its kind is {@link ChildKind#isCreatedOnce}.
 *
 * @param outlivesJob it gets no owner reference, so it stays when the job is deleted
 */
public record DesiredResource(ChildKind kind, String name, boolean outlivesJob, Body body) {

  /** Builds the object. */
  @FunctionalInterface
  public interface Body {
    /**
     * Returns the object's top-level fields, such as {@code spec}. The planner adds its type, name,
     * owner and labels. Nobody may change the result.
     *
     * @param running tells whether a replica's pod runs on a healthy node
     */
    ObjectNode of(Predicate<Replica> running);
  }

  public DesiredResource(ChildKind kind, String name, ObjectNode body) {
    this(kind, name, false, running -> body);
  }

  /** The jobs with which Kubernetes deletes it. */
  public List<JobId> owners(JobId job) {
    return outlivesJob ? List.of() : List.of(job);
  }
}
