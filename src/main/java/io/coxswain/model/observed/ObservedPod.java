package io.coxswain.model.observed;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.ChildKind;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The few fields of a pod that the operator needs, as last seen.
 *
 * @param node empty until it is scheduled
 * @param gangMember it was created as a member of a gang
 * @param stopRequested its kubelet has been told to stop it and keep it
 * @param gone it no longer exists, and this is the last that was seen of it
 * @param wrapper set if the pod can restart in place. Its restart policy and its state are then
 *     those that a new pod would have in the same attempt
 */
public record ObservedPod(
    String name,
    String uid,
    String owner,
    Replica replica,
    PodIncarnation incarnation,
    Instant created,
    String node,
    RestartPolicy restartPolicy,
    boolean gangMember,
    boolean stopRequested,
    PodState state,
    @Nullable Deletion deletion,
    boolean gone,
    @Nullable WrapperState wrapper)
    implements ChildResource {

  /** The shortest {@code activeDeadlineSeconds} that a pod can have. Setting it stops the pod. */
  public static final int STOP_DEADLINE_SECONDS = 1;

  /**
   * A request to delete a pod. The first one that was seen is kept, because the kubelet's final
   * delete overwrites the timestamp.
   *
   * @param deadline when its grace period ends
   * @param stateAtRequest the pod's status at that moment, if the operator was watching
   */
  public record Deletion(Instant requested, Instant deadline, @Nullable PodState stateAtRequest) {

    /**
     * Whether the pod was given time to stop, which shows that the API server took it to be live.
     */
    public boolean graceful() {
      return deadline.isAfter(requested);
    }
  }

  @Override
  public ChildKind kind() {
    return ChildKind.POD;
  }

  @Override
  public boolean isDeleting() {
    return deletion != null || gone;
  }

  public boolean isRunning() {
    return !gone && state.phase() == PodState.Phase.RUNNING;
  }

  /** A pod that restarts in place joins an attempt by a command, long after its creation. */
  public Instant lastCommandOrCreation() {
    return requireNonNullElse(wrapper == null ? null : wrapper.commandTime(), created);
  }

  /** The restart count of the run that one of the containers in {@link #state} stands for. */
  public int runOf(PodState.Container container) {
    return wrappedRunOf(container).map(RunStatus::number).orElse(container.restarts());
  }

  Optional<RunStatus> wrappedRunOf(PodState.Container container) {
    return wrapper == null ? Optional.empty() : wrapper.runOf(container.name());
  }

  /** Whether the pod has got past its init containers. */
  public boolean hasRun() {
    return state.phase() == PodState.Phase.RUNNING
        || state.phase() == PodState.Phase.SUCCEEDED
        || state.containers().stream().anyMatch(container -> container.ended() != null);
  }

  /** Whether any of the pod's containers has run, even if only an init container. */
  public boolean hasStarted() {
    return hasRun()
        || state.initContainers().stream()
            .anyMatch(each -> each.running() || each.ended() != null || each.previous() != null);
  }

  /**
   * This version of the pod, with the deletion as an earlier version first showed it, and with any
   * end of a wrapper's run that only the earlier one shows.
   */
  public ObservedPod mergedWith(ObservedPod earlier) {
    ObservedPod merged = earlier.deletion == null ? this : changed(earlier.deletion, gone);
    if (wrapper == null || earlier.wrapper == null) {
      return merged;
    }
    WrapperState runs = wrapper.mergedWith(earlier.wrapper);
    return merged.withWrapper(runs, state.withEndsOf(runs));
  }

  /**
   * Records this version's status as the status at deletion. That is right only for a version that
   * a watch reported, since a list can show a pod long after its deletion was requested.
   */
  public ObservedPod withStateAtDeletion() {
    return deletion == null
        ? this
        : changed(new Deletion(deletion.requested(), deletion.deadline(), state), gone);
  }

  /** This pod, with a better reason than its status gives for why its containers wait. */
  public ObservedPod waitingFor(PodState.Diagnostic reason) {
    return changed(state.waitingFor(reason), deletion, gone);
  }

  public ObservedPod withWrapper(WrapperState wrapperState, PodState stateOfAttempt) {
    return new ObservedPod(
        name,
        uid,
        owner,
        replica,
        incarnation,
        created,
        node,
        RestartPolicy.NEVER,
        gangMember,
        stopRequested,
        stateOfAttempt,
        deletion,
        gone,
        wrapperState);
  }

  public ObservedPod asGone() {
    return changed(deletion, true);
  }

  private ObservedPod changed(@Nullable Deletion newDeletion, boolean isGone) {
    return changed(state, newDeletion, isGone);
  }

  private ObservedPod changed(PodState newState, @Nullable Deletion newDeletion, boolean isGone) {
    return new ObservedPod(
        name,
        uid,
        owner,
        replica,
        incarnation,
        created,
        node,
        restartPolicy,
        gangMember,
        stopRequested,
        newState,
        newDeletion,
        isGone,
        wrapper);
  }
}
