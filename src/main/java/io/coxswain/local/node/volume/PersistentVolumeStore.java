package io.coxswain.local.node.volume;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.host.UserDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The directory that holds the volumes that outlive a pod.
 *
 * @param lasting whether the directory also outlives this process
 */
public record PersistentVolumeStore(Path root, boolean lasting) {
  /** The user's own store, where the next run finds what this one wrote. */
  public static PersistentVolumeStore ofUser() {
    return new PersistentVolumeStore(new UserDirectories(System.getenv()).volumes(), true);
  }

  /** A store that is deleted with the control plane's files. */
  public static PersistentVolumeStore temporary(ControlPlane plane) {
    return new PersistentVolumeStore(plane.directory().resolve("volumes"), false);
  }

  /** Creates the volume's directory if need be. Other users of the machine cannot enter it. */
  Path open(Path relative) {
    try {
      Files.createDirectories(
          root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      return Files.createDirectories(root.resolve(relative));
    } catch (IOException e) {
      throw new LocalModeException(
          "cannot keep volumes in %s (%s). Set XDG_DATA_HOME to a directory that you can write to"
              .formatted(root, e),
          e);
    }
  }
}
