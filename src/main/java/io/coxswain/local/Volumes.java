package io.coxswain.local;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HostPathVolumeSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives each volume of a pod a directory on this machine. */
record Volumes(Pod pod, ConfigSources sources, Machine machine, Path podDirectory) {
  private static final int OWNER_MAY_EXECUTE = 0b001_000_000;

  /** What stands in for each of the container's mount paths. */
  Map<String, Path> mount(Container container) throws IOException {
    Map<String, Path> mounts = new HashMap<>();
    for (VolumeMount mount : container.getVolumeMounts()) {
      machine.notice(
          "Volumes are not mounted: a mount path in a command, an argument or a variable is"
              + " replaced by a local directory.");
      if (mount.getSubPathExpr() != null) {
        throw new LocalModeException(
            "volume " + mount.getName() + ": local mode knows subPath, but not subPathExpr");
      }
      Path root = prepare(named(mount.getName()));
      Path path = inside(root, requireNonNullElse(mount.getSubPath(), ""));
      if (mount.getSubPath() != null && !Files.exists(path)) {
        Files.createDirectories(path);
      }
      mounts.put(mount.getMountPath(), path);
    }
    return mounts;
  }

  private Volume named(String name) {
    return pod.getSpec().getVolumes().stream()
        .filter(volume -> volume.getName().equals(name))
        .findAny()
        .orElseThrow();
  }

  private Path prepare(Volume volume) throws IOException {
    if (volume.getHostPath() != null) {
      return hostPath(volume.getHostPath());
    }
    if (volume.getPersistentVolumeClaim() != null) {
      Path claims = machine.directory().resolve("claims").resolve(pod.getMetadata().getNamespace());
      return Files.createDirectories(
          inside(claims, volume.getPersistentVolumeClaim().getClaimName()));
    }
    Path directory = Files.createDirectories(podDirectory.resolve(volume.getName()));
    if (volume.getConfigMap() != null) {
      var source = volume.getConfigMap();
      var entries = sources.configMap(source.getName(), source.getOptional());
      String owner = "ConfigMap " + source.getName();
      fill(
          directory,
          entries,
          source.getItems(),
          source.getDefaultMode(),
          owner,
          source.getOptional());
    } else if (volume.getSecret() != null) {
      var source = volume.getSecret();
      var entries = sources.secret(source.getSecretName(), source.getOptional());
      String owner = "Secret " + source.getSecretName();
      fill(
          directory,
          entries,
          source.getItems(),
          source.getDefaultMode(),
          owner,
          source.getOptional());
    } else if (volume.getEmptyDir() == null) {
      machine.notice(
          "Volume \"%s\" is of a type that local mode lacks, and starts empty."
              .formatted(volume.getName()));
    }
    return directory;
  }

  /** A directory that a kubelet would create is kept with the node's files, and goes with them. */
  private Path hostPath(HostPathVolumeSource source) throws IOException {
    Path path = Path.of(source.getPath()).toAbsolutePath();
    return "DirectoryOrCreate".equals(source.getType()) && !Files.exists(path)
        ? Files.createDirectories(inside(machine.directory().resolve("host"), "." + path))
        : path;
  }

  private static void fill(
      Path directory,
      Map<String, byte[]> entries,
      List<KeyToPath> items,
      int defaultMode,
      String owner,
      @Nullable Boolean optional)
      throws IOException {
    List<KeyToPath> files =
        items.isEmpty()
            ? entries.keySet().stream()
                .map(key -> new KeyToPathBuilder().withKey(key).withPath(key).build())
                .toList()
            : items;
    for (KeyToPath item : files) {
      Path file = inside(directory, item.getPath());
      Optional<byte[]> content = ConfigSources.entry(entries, item.getKey(), owner, optional);
      // Another container of the pod may be reading a file that is already there.
      if (content.isPresent() && !Files.exists(file)) {
        Files.createDirectories(file.getParent());
        Files.write(file, content.get());
        int mode = requireNonNullElse(item.getMode(), defaultMode);
        file.toFile().setExecutable((mode & OWNER_MAY_EXECUTE) != 0);
      }
    }
  }

  private static Path inside(Path root, String relative) {
    Path path = root.resolve(relative).normalize();
    if (!path.startsWith(root.normalize())) {
      throw new LocalModeException("\"" + relative + "\" leads out of its volume");
    }
    return path;
  }
}
