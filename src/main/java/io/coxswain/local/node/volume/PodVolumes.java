package io.coxswain.local.node.volume;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.node.ConfigMapAndSecretReader;
import io.coxswain.local.node.ContainerConfigException;
import io.coxswain.local.node.NodeContext;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets up a pod's volumes before any of its containers starts. The node's thread owns it. */
public final class PodVolumes {

  private final MountFailureEvents events;
  private final NodeContext node;
  private final VolumeDirectories directories;
  private final List<Volume> used;
  private final Map<String, Path> rootsByName = new HashMap<>();
  private Instant nextTry = Instant.MIN;
  private String refreshedAtVersion = "";

  public PodVolumes(Pod pod, NodeContext node, Path podDirectory) {
    this.events = new MountFailureEvents(node.client(), pod);
    this.node = node;
    ConfigMapAndSecretReader sources =
        new ConfigMapAndSecretReader(node.client(), pod.getMetadata().getNamespace());
    this.directories = new VolumeDirectories(pod, sources, node, podDirectory);
    Set<String> mounted =
        Stream.concat(
                pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
            .flatMap(container -> container.getVolumeMounts().stream())
            .map(VolumeMount::getName)
            .collect(Collectors.toSet());
    this.used =
        pod.getSpec().getVolumes().stream()
            .filter(volume -> mounted.contains(volume.getName()))
            .toList();
  }

  /** Tries to set up the volumes that are not ready yet. Returns whether all are ready. */
  public boolean setUp(Instant now) {
    if (!now.isBefore(nextTry)) {
      nextTry = now.plus(node.timings().retryInterval());
      for (Volume volume : used) {
        if (!rootsByName.containsKey(volume.getName())) {
          setUp(volume, now);
        }
      }
    }
    return rootsByName.size() == used.size();
  }

  /** Brings the downward-API volumes that are set up to a later version of the pod. */
  public void refresh(Pod current) {
    String version = current.getMetadata().getResourceVersion();
    if (version.equals(refreshedAtVersion) || rootsByName.size() < used.size()) {
      return;
    }
    try {
      for (Volume volume : used) {
        if (volume.getDownwardAPI() != null) {
          Path root = Objects.requireNonNull(rootsByName.get(volume.getName()));
          DownwardApiFiles.write(root, volume.getDownwardAPI(), current);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    refreshedAtVersion = version;
  }

  /** Maps each of a container's mount paths to a local path. All volumes must be set up. */
  public Map<String, Path> mount(Container container) throws IOException {
    Map<String, Path> mounts = new HashMap<>();
    for (VolumeMount mount : container.getVolumeMounts()) {
      node.notice(
          "Volumes are not mounted: a mount path in a command, an argument or a variable is"
              + " replaced by a local directory.");
      if (mount.getSubPathExpr() != null) {
        throw new LocalModeException(
            "volume " + mount.getName() + ": local mode knows subPath, but not subPathExpr");
      }
      Path root = Objects.requireNonNull(rootsByName.get(mount.getName()));
      Path path =
          VolumeDirectories.inside(root, Objects.requireNonNullElse(mount.getSubPath(), ""));
      if (mount.getSubPath() != null && !Files.exists(path)) {
        Files.createDirectories(path);
      }
      mounts.put(mount.getMountPath(), path);
    }
    return mounts;
  }

  private void setUp(Volume volume, Instant now) {
    String name = volume.getName();
    try {
      rootsByName.put(name, directories.prepare(volume));
    } catch (IOException | ContainerConfigException | LocalModeException e) {
      String cause = e instanceof IOException ? e.toString() : String.valueOf(e.getMessage());
      events.failed(name, cause, now);
    }
  }
}
