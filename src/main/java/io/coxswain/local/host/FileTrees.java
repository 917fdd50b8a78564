package io.coxswain.local.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Deletes directories recursively. */
public final class FileTrees {
  private FileTrees() {}

  /** Does nothing if the path is absent, and never follows a link. */
  public static void delete(Path path) {
    try {
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        // A job may leave read-only directories behind.
        path.toFile().setWritable(true);
        try (Stream<Path> entries = Files.list(path)) {
          entries.forEach(FileTrees::delete);
        }
      }
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot delete " + path, e);
    }
  }
}
