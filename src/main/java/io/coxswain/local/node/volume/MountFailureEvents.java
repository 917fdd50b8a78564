package io.coxswain.local.node.volume;

import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.LocalPodStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Reports the volumes of a pod that cannot be mounted. Like a kubelet, it does so in Events and not
 * in the pod's status. The node's thread owns it.
 */
public final class MountFailureEvents {
  /** An Event is renewed this often, because readers assume that an old one's fault has passed. */
  private static final Duration RENEW_INTERVAL = Duration.ofMinutes(2);

  private final KubernetesClient client;
  private final Pod pod;
  private final Map<String, Event> eventsByMessage = new HashMap<>();

  public MountFailureEvents(KubernetesClient client, Pod pod) {
    this.client = client;
    this.pod = pod;
  }

  public void failed(String volume, String cause, Instant now) {
    String message = "MountVolume.SetUp failed for volume \"%s\" : %s".formatted(volume, cause);
    Event last = eventsByMessage.get(message);
    if (last == null) {
      eventsByMessage.put(message, client.resource(first(message, now)).create());
    } else if (now.isAfter(Instant.parse(last.getLastTimestamp()).plus(RENEW_INTERVAL))) {
      // If the update fails because the Event was deleted, the next call creates a new one.
      eventsByMessage.remove(message);
      last.setLastTimestamp(LocalPodStatus.timestamp(now));
      last.setCount(last.getCount() + 1);
      eventsByMessage.put(message, client.resource(last).update());
    }
  }

  private Event first(String message, Instant now) {
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(pod.getMetadata().getNamespace())
        .withGenerateName(pod.getMetadata().getUid() + "-")
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion("v1")
        .withKind("Pod")
        .withNamespace(pod.getMetadata().getNamespace())
        .withName(pod.getMetadata().getName())
        .withUid(pod.getMetadata().getUid())
        .endInvolvedObject()
        .withType("Warning")
        .withReason("FailedMount")
        .withMessage(message)
        .withNewSource("kubelet", LocalNode.NAME)
        .withFirstTimestamp(LocalPodStatus.timestamp(now))
        .withLastTimestamp(LocalPodStatus.timestamp(now))
        .withCount(1)
        .build();
  }
}
