package io.coxswain.local.node;

import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the pods of one node share. */
public record NodeContext(
    KubernetesClient client,
    Path directory,
    PersistentVolumeStore volumes,
    SearchPath path,
    ReplicaPorts ports,
    NodeListener observer,
    Set<String> noticed,
    Runnable wake) {

  public NodeContext(
      KubernetesClient client,
      Path directory,
      PersistentVolumeStore volumes,
      SearchPath path,
      NodeListener observer,
      Runnable wake) {
    this(
        client,
        directory,
        volumes,
        path,
        new ReplicaPorts(),
        observer,
        ConcurrentHashMap.newKeySet(),
        wake);
  }

  /** Tells the user, unless they have been told. */
  public void notice(String text) {
    if (noticed.add(text)) {
      observer.notice(text);
    }
  }
}
