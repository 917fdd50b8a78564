package io.coxswain.history.logs;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.RecoveryStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of a container whose log a kubelet should have.
 *
 * @param ended null while it runs
 */
public record LogSource(ObservedPod pod, LogRequest request, PodState.@Nullable Termination ended) {

  /**
   * Returns the runs that show best what a pod did: those of its main container, and any that
   * failed. Init containers count only until the main container has started.
   */
  public static List<LogSource> of(Job job, ObservedPod pod) {
    String main =
        job.workload()
            .role(pod.replica().role())
            .map(role -> role.template().mainContainer())
            .orElse("");
    boolean started =
        pod.state().containers().stream()
            .anyMatch(each -> each.running() || each.ended() != null || each.previous() != null);
    List<LogSource> sources = new ArrayList<>();
    for (PodState.Container container :
        started ? pod.state().containers() : pod.state().initContainers()) {
      boolean isMain = container.name().equals(main);
      PodState.Termination previous = container.previous();
      if (previous != null && (isMain || previous.failed())) {
        sources.add(new LogSource(pod, LogRequest.previous(pod, container), previous));
      }
      PodState.Termination ended = container.ended();
      if (ended == null ? container.running() && (isMain || !started) : isMain || ended.failed()) {
        sources.add(new LogSource(pod, LogRequest.current(pod, container), ended));
      }
    }
    return pod.gone() ? List.of() : sources;
  }

  /** Returns the pods among a job's children. One of an earlier job of that name is left out. */
  public static List<ObservedPod> podsOf(Job job, List<ChildResource> children) {
    return children.stream()
        .filter(child -> child instanceof ObservedPod && child.owner().equals(job.id().uid()))
        .map(ObservedPod.class::cast)
        .toList();
  }

  /** Orders the culprit first, then the others that failed, earliest first, and then the lead. */
  public static Comparator<LogSource> mostTellingFirst(Job job, RecoveryStatus recovery) {
    return comparing((LogSource source) -> !source.isBlamedBy(recovery))
        .thenComparing(LogSource::failureTime)
        .thenComparing(source -> !job.workload().isLead(source.pod.replica()))
        .thenComparing(source -> source.pod.replica().role())
        .thenComparingInt(source -> source.pod.replica().index());
  }

  public int attempt() {
    return pod.incarnation().attempt();
  }

  public boolean failed() {
    return ended != null && ended.failed();
  }

  public boolean isBlamedBy(RecoveryStatus recovery) {
    AttemptStatus.HeldFailure held = recovery.attempt().held();
    boolean isCurrent = attempt() == recovery.attempt().number();
    return (isCurrent && failed() && recovery.podAtFault().equals(pod.name()))
        || (isCurrent && held != null && held.pod().equals(pod.name()))
        || ((failed() || recovery.attempt().isRetired(pod))
            && recovery.history().stream()
                .anyMatch(each -> each.attempt() == attempt() && each.pod().equals(pod.name())));
  }

  private Instant failureTime() {
    return ended != null && ended.failed()
        ? requireNonNullElse(ended.time(), pod.created())
        : Instant.MAX;
  }
}
