package io.coxswain.local.node.volume;

import static java.util.stream.Collectors.joining;

import io.coxswain.local.node.PodFields;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeSource;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;

/** Writes a pod's fields to the files of a downward-API volume. */
final class DownwardApiFiles {
  private DownwardApiFiles() {}

  /** Replaces each file in one step, since a container may be reading it. */
  static void write(Path directory, DownwardAPIVolumeSource source, Pod pod) throws IOException {
    for (DownwardAPIVolumeFile item : source.getItems()) {
      Path file = VolumeDirectories.inside(directory, item.getPath());
      Path partial = directory.resolve("..partial");
      Files.createDirectories(file.getParent());
      Files.writeString(partial, contentOf(item, pod));
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Local mode applies no resource limits, so a file that would hold one is empty. */
  private static String contentOf(DownwardAPIVolumeFile item, Pod pod) {
    String path = item.getFieldRef() == null ? "" : item.getFieldRef().getFieldPath();
    return switch (path) {
      case "" -> "";
      case "metadata.labels" -> linesOf(pod.getMetadata().getLabels());
      case "metadata.annotations" -> linesOf(pod.getMetadata().getAnnotations());
      default -> PodFields.valueOf(pod, path);
    };
  }

  private static String linesOf(Map<String, String> entries) {
    return new TreeMap<>(entries)
        .entrySet().stream()
            .map(entry -> entry.getKey() + "=" + Json.write(entry.getValue()))
            .collect(joining("\n"));
  }
}
