package io.coxswain.local.host;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where Coxswain keeps a user's files, by the XDG Base Directory Specification. */
public record UserDirectories(Map<String, String> variables) {
  /** The directory for files that can be downloaded again. */
  Path cache() {
    return pathIn("XDG_CACHE_HOME").orElse(home().resolve(".cache")).resolve("coxswain");
  }

  /** The directory for volumes that outlive their pods. */
  public Path volumes() {
    return data().resolve("volumes");
  }

  /** The database in which local mode records its jobs. */
  public Path history() {
    return data().resolve("history.db");
  }

  private Path data() {
    return pathIn("XDG_DATA_HOME").orElse(home().resolve(".local/share")).resolve("coxswain");
  }

  /** The variable's value, if that is an absolute path. */
  Optional<Path> pathIn(String variable) {
    return Optional.ofNullable(variables.get(variable)).map(Path::of).filter(Path::isAbsolute);
  }

  private Path home() {
    return pathIn("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
  }
}
