package io.coxswain.history.store;

import io.coxswain.history.HistoryUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite's native library, and deletes the copy that the driver unpacks. The driver leaves
 * that to the JVM's exit, so each halt or kill would leave a megabyte in the temporary directory.
 */
final class SqliteLibrary {
  private static final String DIRECTORY_PROPERTY = "org.sqlite.tmpdir";
  private static final String PARENT =
      System.getProperty(DIRECTORY_PROPERTY, System.getProperty("java.io.tmpdir"));

  private static boolean loaded;

  private SqliteLibrary() {}

  static synchronized void load() {
    if (loaded) {
      return;
    }
    try {
      Path directory = Files.createTempDirectory(Path.of(PARENT), "coxswain-sqlite");
      System.setProperty(DIRECTORY_PROPERTY, directory.toString());
      try {
        loaded = SQLiteJDBCLoader.initialize();
      } finally {
        delete(directory);
      }
    } catch (Exception e) {
      throw new HistoryUnavailableException(
          "cannot load SQLite from %s (%s). Set -D%s to a directory that is writable and not noexec"
              .formatted(PARENT, e, DIRECTORY_PROPERTY));
    }
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }
}
