package io.coxswain.cli.manifest;

import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Reads the Kubernetes objects in a file, including the items of a {@code List}. Its methods throw
 * {@link BadFileException}.
 */
public final class ManifestReader {
  private ManifestReader() {}

  public static List<Manifest> read(Path file) {
    return read(TextFile.read(file));
  }

  public static List<Manifest> bundled(String name) {
    return read(TextFile.bundled(name));
  }

  public static List<Manifest> read(TextFile file) {
    List<Manifest> found = new ArrayList<>();
    for (Document document : DocumentReader.forKubectl(file)) {
      collect(new Manifest(file.name(), document.line(), document.root(), document.lines()), found);
    }
    if (found.isEmpty()) {
      throw new BadFileException(file.name(), "holds no Kubernetes object");
    }
    return found;
  }

  private static void collect(Manifest object, List<Manifest> found) {
    require(object, "apiVersion");
    require(object, "kind");
    JsonNode items = object.body().path("items");
    if (!object.kind().endsWith("List") || !items.isArray()) {
      found.add(object);
      return;
    }
    for (int index = 0; index < items.size(); index++) {
      int line = object.lines().of(items, index);
      collect(new Manifest(object.file(), line, items.get(index), object.lines()), found);
    }
  }

  private static void require(Manifest object, String field) {
    if (!Json.text(object.body(), field).isEmpty()) {
      return;
    }
    String hint =
        object.body().propertyNames().stream()
            .filter(key -> !key.equals(field) && key.length() < 2 * field.length())
            .filter(key -> Choices.closest(key, List.of(field)).isPresent())
            .findFirst()
            .map(key -> ", spelt just so, and has " + quoteAscii(key))
            .orElse("");
    throw new BadFileException(
        object.file(), object.line(), "this is not a Kubernetes object: it needs " + field + hint);
  }

  /**
   * Quotes a word for a message. Characters outside printable ASCII are written as code points,
   * because they may be invisible or look like others.
   */
  public static String quoteAscii(String word) {
    StringBuilder text = new StringBuilder();
    word.codePoints()
        .limit(100)
        .forEach(
            point ->
                text.append(
                    point >= ' ' && point <= '~'
                        ? Character.toString(point)
                        : "<U+%04X>".formatted(point)));
    return '"' + text.toString() + '"';
  }
}
