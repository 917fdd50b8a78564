package io.coxswain.local.node;

import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What all pods of the local node share. The node's thread uses it, and a container's own threads
 * call the listener and {@code wake}.
 *
 * @param directory holds the pods' files
 * @param noticed the notices that the user has already seen
 * @param wake makes the node start a pass
 */
public record NodeContext(
    KubernetesClient client,
    Path directory,
    PersistentVolumeStore volumes,
    SearchPath path,
    ReplicaPorts ports,
    NodeListener listener,
    NodeTimings timings,
    Set<String> noticed,
    Runnable wake) {

  public NodeContext(
      KubernetesClient client,
      Path directory,
      PersistentVolumeStore volumes,
      SearchPath path,
      NodeListener listener,
      NodeTimings timings,
      Runnable wake) {
    this(
        client,
        directory,
        volumes,
        path,
        new ReplicaPorts(),
        listener,
        timings,
        ConcurrentHashMap.newKeySet(),
        wake);
  }

  /** Shows a notice to the user, unless the same one was shown before. */
  public void notice(String text) {
    if (noticed.add(text)) {
      listener.notice(text);
    }
  }
}
