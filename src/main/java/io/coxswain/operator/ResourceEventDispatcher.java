package io.coxswain.operator;

import io.coxswain.cache.JobChange;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.model.Job;
import io.coxswain.operator.reconcile.ReconcilerRegistry;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Publishes each resource event, and makes sure that its job has a reconciler if it needs one. This
 * is the part of the {@link WatchVerticle} that the simulation runs too. The operator's event loop
 * owns it.
 */
public final class ResourceEventDispatcher {
  private final ThreadOwner owner = new ThreadOwner();
  private final OperatorContext operator;
  private final Scheduler scheduler;
  private final ReconcilerRegistry reconcilers;
  private final Consumer<ResourceEvent> bus;
  private final Set<String> changedNodes = new HashSet<>();

  public ResourceEventDispatcher(
      OperatorContext operator,
      Scheduler scheduler,
      ReconcilerRegistry reconcilers,
      Consumer<ResourceEvent> bus) {
    this.operator = operator;
    this.scheduler = scheduler;
    this.reconcilers = reconcilers;
    this.bus = bus;
  }

  /** The cache calls this in the middle of a change, so all effects are left to later tasks. */
  public void dispatch(ResourceEvent event) {
    assert owner.isCurrent();
    if (event instanceof JobChange change && outdatesQueuedWrites(change)) {
      scheduler.execute(() -> operator.queue().cancelWaiting(change.jobId().key()));
    }
    bus.accept(event);
    reconcilers.startIfNeeded(event.jobId());
  }

  /** Resyncs the jobs that have a pod on a node. Nodes that change together cost one search. */
  public void nodeChanged(String name) {
    assert owner.isCurrent();
    if (changedNodes.isEmpty()) {
      scheduler.execute(this::resyncJobsOnChangedNodes);
    }
    changedNodes.add(name);
  }

  /** Resyncs every job. That also starts and stops reconcilers after shards have moved. */
  public void resyncAll() {
    operator.cache().jobs().forEach(this::resync);
  }

  /**
   * Drops the deleted pods of the jobs that have no reconciler here. Another replica reaches the
   * verdict on those pods, so no pass of ours will ever drop them.
   */
  void forgetDeletedPodsOfOtherReplicas() {
    for (Job job : operator.cache().jobs().toList()) {
      if (!reconcilers.isRunning(job.id())) {
        operator.cache().forgetDeletedPods(operator.cache().children(job.id().key()));
      }
    }
  }

  /** Queued writes were planned for a spec, which no longer holds after an edit or a deletion. */
  private static boolean outdatesQueuedWrites(JobChange change) {
    Job before = change.before();
    Job after = change.after();
    return before != null && (after == null || after.generation() != before.generation());
  }

  private void resyncJobsOnChangedNodes() {
    // One node's change can end a suspected partition, which affects every node that is down.
    changedNodes.addAll(operator.nodes().get().down().keySet());
    Set<String> nodes = Set.copyOf(changedNodes);
    changedNodes.clear();
    operator.cache().jobsWithPodsOn(nodes).forEach(this::resync);
  }

  private void resync(Job job) {
    dispatch(new ResourceEvent.Resync(job.id()));
  }
}
