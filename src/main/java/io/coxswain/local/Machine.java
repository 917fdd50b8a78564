package io.coxswain.local;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the pods of one node share. */
record Machine(
    KubernetesClient client,
    Path directory,
    VolumeStore volumes,
    SearchPath path,
    ReplicaPorts ports,
    NodeObserver observer,
    Set<String> noticed,
    Runnable wake) {

  Machine(
      KubernetesClient client,
      Path directory,
      VolumeStore volumes,
      SearchPath path,
      NodeObserver observer,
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
  void notice(String text) {
    if (noticed.add(text)) {
      observer.notice(text);
    }
  }
}
