package io.coxswain.local.node.volume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.node.ConfigMapAndSecretReader;
import io.coxswain.local.node.NodeContext;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.HostPathVolumeSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gives each volume of a pod a directory on this machine. */
record VolumeDirectories(
    Pod pod, ConfigMapAndSecretReader sources, NodeContext node, Path podDirectory) {
  private static final int OWNER_MAY_EXECUTE = 0b001_000_000;
  private static final Set<String> EPHEMERAL_TYPES =
      Set.of(
          "emptyDir",
          "configMap",
          "secret",
          "downwardAPI",
          "projected",
          "ephemeral",
          "image",
          "gitRepo");

  /** Creates and fills the volume's local directory, and returns its path. */
  Path prepare(Volume volume) throws IOException {
    if (volume.getHostPath() != null) {
      return hostPath(volume.getHostPath());
    }
    if (volume.getPersistentVolumeClaim() != null) {
      String claim = volume.getPersistentVolumeClaim().getClaimName();
      Path claims = Path.of("claims", pod.getMetadata().getNamespace());
      return stored("Claim " + claim, inside(claims, claim));
    }
    ObjectNode fields =
        (ObjectNode) Json.parse(node.client().getKubernetesSerialization().asJson(volume));
    String type = fields.without("name").propertyNames().stream().findFirst().orElse("emptyDir");
    if (!EPHEMERAL_TYPES.contains(type)) {
      return substitute(volume.getName(), type, fields.withObject("/" + type));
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
    } else if (volume.getDownwardAPI() != null) {
      DownwardApiFiles.write(directory, volume.getDownwardAPI(), pod);
    } else if (volume.getEmptyDir() == null) {
      node.notice(
          "Volume \"%s\" is of a type that local mode lacks, and starts empty."
              .formatted(volume.getName()));
    }
    return directory;
  }

  /**
   * Uses the host path itself. If a kubelet would create it, a directory in the store is used
   * instead, because creating the real one could need root.
   */
  private Path hostPath(HostPathVolumeSource source) {
    Path path = Path.of(source.getPath()).toAbsolutePath().normalize();
    String type = requireNonNullElse(source.getType(), "");
    if (type.equals("DirectoryOrCreate") && !Files.exists(path)) {
      return stored("Host path " + path, inside(Path.of("host"), "." + path));
    }
    boolean fits =
        switch (type) {
          case "Directory", "DirectoryOrCreate" -> Files.isDirectory(path);
          case "File" -> Files.isRegularFile(path);
          case "Socket", "CharDevice", "BlockDevice" -> Files.exists(path);
          default -> true;
        };
    if (!fits) {
      throw new LocalModeException(
          "host path %s is missing on this machine, or is not of type %s".formatted(path, type));
    }
    return path;
  }

  /**
   * Gives a directory in place of storage that local mode cannot reach. Volumes that name the same
   * storage, such as one NFS export, get the same directory.
   */
  private Path substitute(String name, String type, ObjectNode source) {
    node.notice(
        "Local mode cannot reach %s storage, and uses a directory in its place.".formatted(type));
    UUID id = UUID.nameUUIDFromBytes(Json.write(source.without("readOnly")).getBytes(UTF_8));
    return stored("Volume " + name, Path.of(type, id.toString()));
  }

  private Path stored(String what, Path relative) {
    Path directory = node.volumes().open(relative);
    if (node.volumes().lasting()) {
      node.notice(what + " is kept in " + directory);
    }
    return directory;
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
      Optional<byte[]> content =
          ConfigMapAndSecretReader.entry(entries, item.getKey(), owner, optional);
      // Another container of the pod may be reading a file that is already there.
      if (content.isPresent() && !Files.exists(file)) {
        Files.createDirectories(file.getParent());
        Files.write(file, content.get());
        int mode = requireNonNullElse(item.getMode(), defaultMode);
        file.toFile().setExecutable((mode & OWNER_MAY_EXECUTE) != 0);
      }
    }
  }

  static Path inside(Path root, String relative) {
    Path path = root.resolve(relative).normalize();
    if (!path.startsWith(root.normalize())) {
      throw new LocalModeException("\"" + relative + "\" leads out of its volume");
    }
    return path;
  }
}
