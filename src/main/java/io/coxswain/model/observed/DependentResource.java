package io.coxswain.model.observed;

import io.coxswain.model.ChildKind;

/**
 * Any child but a pod.
 *
 * @param annotated it has annotations, perhaps of other controllers
 * @param digest of the spec that the operator last gave it
 * @param phase a PodGroup's
 * @param queue a PodGroup's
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
