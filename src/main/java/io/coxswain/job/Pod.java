package io.coxswain.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the operator needs to know of a pod.
 *
 * @param node empty until it is scheduled
 * @param gone it no longer exists, and this is the last that was seen of it
 */
public record Pod(
    String name,
    String uid,
    String owner,
    Replica replica,
    Incarnation incarnation,
    Instant created,
    String node,
    RestartPolicy restartPolicy,
    PodState state,
    @Nullable Deletion deletion,
    boolean gone)
    implements Child {

  /**
   * A request to delete a pod, as first seen: the kubelet's last delete rewrites the timestamp.
   *
   * @param graceful the pod was given time to stop, so the API server took it to be live
   * @param interrupted how the pod stood at that moment, if the operator was watching
   */
  public record Deletion(Instant requested, boolean graceful, @Nullable PodState interrupted) {}

  @Override
  public ChildKind kind() {
    return ChildKind.POD;
  }

  @Override
  public boolean isDeleting() {
    return deletion != null || gone;
  }

  /** This version of the pod, keeping what only an earlier one could tell. */
  public Pod following(Pod earlier) {
    return earlier.deletion == null ? this : changed(earlier.deletion, gone);
  }

  /** This version, known to be the very change that a watch reported. */
  public Pod witnessed() {
    return deletion == null
        ? this
        : changed(new Deletion(deletion.requested(), deletion.graceful(), state), gone);
  }

  public Pod departed() {
    return changed(deletion, true);
  }

  private Pod changed(@Nullable Deletion newDeletion, boolean isGone) {
    return new Pod(
        name,
        uid,
        owner,
        replica,
        incarnation,
        created,
        node,
        restartPolicy,
        state,
        newDeletion,
        isGone);
  }
}
