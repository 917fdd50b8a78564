package io.coxswain.model.observed;

import io.coxswain.model.ChildKind;

/**
 * A child that is not a pod, such as a Service or a PodGroup, as last seen.
 *
 * @param annotated it has annotations, perhaps of other controllers
 * @param digest the digest of the spec that the operator last gave it
 * @param phase a PodGroup's phase, and empty for other kinds
 * @param queue a PodGroup's queue, and empty for other kinds
 */
public record DependentResource(
    ChildKind kind,
    String name,
    String uid,
    String owner,
    boolean isDeleting,
    boolean annotated,
    String digest,
    String phase,
    String queue)
    implements ChildResource {}
