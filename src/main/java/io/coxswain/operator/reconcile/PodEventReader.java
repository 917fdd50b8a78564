package io.coxswain.operator.reconcile;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.operator.OperatorContext;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds out why a pod of one job stays in ContainerCreating. A kubelet reports a volume that it
 * cannot mount only in an Event, and watching all Events would cost more than everything else that
 * we watch. So this polls the Events of one waiting pod. The operator's event loop owns it.
 */
final class PodEventReader {
  private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");
  private static final Set<String> WARNING_REASONS =
      Set.of("FailedMount", "FailedAttachVolume", "FailedMapVolume", "FailedCreatePodSandBox");

  private static final Duration MAX_POLL_INTERVAL = Duration.ofMinutes(1);
  private static final int MAX_MESSAGE_LENGTH = 1024;
  private static final int MAX_EVENTS = 20;

  /**
   * An older Event is ignored. While a fault lasts, a kubelet renews its Event at least every five
   * minutes.
   */
  private static final Duration MAX_EVENT_AGE = Duration.ofMinutes(10);

  private final OperatorContext operator;
  private final JobId job;
  private final Runnable wake;
  private String podUid = "";
  private Instant waitingSince = Instant.EPOCH;
  private @Nullable Diagnostic warning;

  PodEventReader(OperatorContext operator, JobId job, Runnable wake) {
    this.operator = operator;
    this.job = job;
    this.wake = wake;
  }

  /**
   * Returns the children, with the latest warning for one waiting pod in place of its
   * ContainerCreating. It stays with the same pod for as long as that pod waits.
   */
  List<ChildResource> withWarnings(List<ChildResource> children) {
    ObservedPod waiting =
        children.stream()
            .flatMap(
                child ->
                    child instanceof ObservedPod pod && isWaiting(pod)
                        ? Stream.of(pod)
                        : Stream.empty())
            .min(
                comparing((ObservedPod pod) -> !pod.uid().equals(podUid))
                    .thenComparing(ObservedPod::name))
            .orElse(null);
    String uid = waiting == null ? "" : waiting.uid();
    if (!uid.equals(podUid)) {
      podUid = uid;
      waitingSince = operator.now();
      warning = null;
      readLater(uid);
    }
    Diagnostic known = warning;
    return waiting == null || known == null
        ? children
        : children.stream()
            .map(child -> child.uid().equals(uid) ? waiting.waitingFor(known) : child)
            .toList();
  }

  private boolean isWaiting(ObservedPod pod) {
    List<Container> containers = pod.state().allContainers();
    return pod.state().phase() == PodState.Phase.PENDING
        && pod.owner().equals(job.uid())
        && !pod.isDeleting()
        && !containers.isEmpty()
        && containers.stream()
            .allMatch(each -> each.waiting() != null && STARTING.contains(each.waiting().reason()));
  }

  /** Polls less often the longer the pod has waited. */
  private void readLater(String uid) {
    if (uid.isEmpty()) {
      return;
    }
    Duration waited = Duration.between(waitingSince, operator.now());
    operator
        .timers()
        .after(
            Durations.min(
                Durations.max(waited, operator.timings().podEventDelay()), MAX_POLL_INTERVAL),
            () -> read(uid));
  }

  private void read(String uid) {
    // If the job has finished or been deleted, no further pass comes to stop the polling.
    if (!uid.equals(podUid)
        || operator.cache().job(job.uid()).filter(stored -> !stored.isFinished()).isEmpty()) {
      return;
    }
    String path =
        ApiPaths.collection(ApiPaths.EVENT, job.namespace())
            + "?limit="
            + MAX_EVENTS
            + "&fieldSelector="
            + ApiPaths.encode("type=Warning,involvedObject.uid=" + uid);
    operator
        .queue()
        .send(job.key(), FairRequestQueue.Priority.BULK, ApiRequest.get(path))
        .onSuccess(
            response -> {
              if (!uid.equals(podUid)) {
                return;
              }
              Diagnostic found =
                  response.ok() ? firstWarning(response.json().path("items")) : warning;
              if (!Objects.equals(found, warning)) {
                warning = found;
                wake.run();
              }
              if (response.wasSent()) {
                readLater(uid);
              } else {
                podUid = "";
              }
            });
  }

  /**
   * Returns the earliest warning, which names the cause. Later ones mostly say that the wait for
   * the volume timed out.
   */
  private @Nullable Diagnostic firstWarning(JsonNode events) {
    Instant now = operator.now();
    return events
        .valueStream()
        .filter(event -> WARNING_REASONS.contains(Json.text(event, "reason")))
        .filter(
            event ->
                requireNonNullElse(Json.time(event, "lastTimestamp"), now)
                    .plus(MAX_EVENT_AGE)
                    .isAfter(now))
        .min(comparing(event -> Json.text(event, "firstTimestamp")))
        .map(
            event ->
                new Diagnostic(
                    Json.text(event, "reason"),
                    MessageText.head(Json.text(event, "message"), MAX_MESSAGE_LENGTH),
                    null))
        .orElse(null);
  }
}
