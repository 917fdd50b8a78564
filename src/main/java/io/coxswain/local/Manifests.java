package io.coxswain.local;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads the objects in a YAML or JSON file. Whatever is wrong with it is said in one line. */
public final class Manifests {
  static final int MAX_BYTES = 8 << 20;

  private Manifests() {}

  public static List<Manifest> read(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      return read(file.toString(), content);
    } catch (NoSuchFileException e) {
      throw new LocalModeException(file + ": no such file", e);
    } catch (AccessDeniedException e) {
      throw new LocalModeException(file + ": permission denied", e);
    } catch (IOException e) {
      throw new LocalModeException(file + ": " + e.getMessage(), e);
    }
  }

  /** Reads a file that the jar carries, such as {@code k8s/examples/tfjob-train.yaml}. */
  public static List<Manifest> bundled(String name) {
    try (InputStream content = Manifests.class.getResourceAsStream("/" + name)) {
      if (content == null) {
        throw new FileNotFoundException(name);
      }
      return read(name, content);
    } catch (IOException e) {
      throw new LocalModeException("this build of Coxswain lacks " + name, e);
    }
  }

  static List<Manifest> read(String source, InputStream content) throws IOException {
    byte[] bytes = content.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new LocalModeException("%s: larger than %d MiB".formatted(source, MAX_BYTES >> 20));
    }
    List<Manifest> manifests = new ArrayList<>();
    List<Object> documents = parse(source, bytes);
    for (int i = 0; i < documents.size(); i++) {
      collect(source, "document " + (i + 1), documents.get(i), manifests);
    }
    if (manifests.isEmpty()) {
      throw new LocalModeException(source + ": holds no Kubernetes object");
    }
    return manifests;
  }

  private static List<Object> parse(String source, byte[] bytes) {
    try {
      return KubectlYaml.documents(new ByteArrayInputStream(bytes), MAX_BYTES);
    } catch (MarkedYAMLException e) {
      var mark = e.getProblemMark();
      String place = mark == null ? "" : ":" + (mark.getLine() + 1) + ":" + (mark.getColumn() + 1);
      throw new LocalModeException(source + place + ": " + e.getProblem(), e);
    } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
      // The last two are how the parser refuses a value that contradicts its explicit tag.
      boolean binary = e.getCause() instanceof CharacterCodingException;
      throw new LocalModeException(source + ": " + (binary ? "not UTF-8 text" : e.getMessage()), e);
    }
  }

  private static void collect(String source, String place, Object value, List<Manifest> found) {
    if (!(value instanceof Map<?, ?> object
        && object.get("apiVersion") instanceof String apiVersion
        && object.get("kind") instanceof String kind)) {
      throw new LocalModeException(
          "%s: %s is not a Kubernetes object: it needs apiVersion and kind"
              .formatted(source, place));
    }
    if (kind.endsWith("List") && object.get("items") instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        collect(source, "item " + (i + 1) + " of " + place, items.get(i), found);
      }
    } else {
      found.add(new Manifest(source, apiVersion, kind, object));
    }
  }
}
