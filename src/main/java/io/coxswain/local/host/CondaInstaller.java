package io.coxswain.local.host;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.coxswain.local.LocalModeException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Installs packages from conda-forge into the user's cache, unless they are there already. Several
 * threads and processes may do so at the same time.
 */
public final class CondaInstaller {
  private static final String COMPLETE_MARKER = ".complete";
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);

  /**
   * Packages that are installed together.
   *
   * @param name the name of its directory in the cache, which must change whenever the packages do
   * @param alternative what a user without conda can do instead, phrased as an instruction
   */
  public record Environment(String name, List<String> packages, String alternative) {}

  private final Map<String, String> variables;
  private final Consumer<String> progress;

  public CondaInstaller(Consumer<String> progress) {
    this(System.getenv(), progress);
  }

  public CondaInstaller(Map<String, String> variables, Consumer<String> progress) {
    this.variables = variables;
    this.progress = progress;
  }

  /** The environment's {@code bin} directory, if the environment is in the cache. */
  public Optional<Path> installed(Environment environment) {
    Path prefix = cache().resolve(environment.name());
    return Files.exists(prefix.resolve(COMPLETE_MARKER))
        ? Optional.of(prefix.resolve("bin"))
        : Optional.empty();
  }

  /** Installs the environment if necessary, and returns its {@code bin} directory. */
  public Path install(Environment environment) {
    try {
      if (installed(environment).isEmpty()) {
        installUnderLock(environment, installer(environment));
      }
      return installed(environment).orElseThrow();
    } catch (IOException e) {
      throw new LocalModeException(
          "cannot install into %s (%s). Set XDG_CACHE_HOME to a directory that you can write to"
              .formatted(cache(), e),
          e);
    } catch (InterruptedException e) {
      throw LocalModeException.interrupted(e);
    }
  }

  private void installUnderLock(Environment environment, Path installer)
      throws IOException, InterruptedException {
    Path lock = Files.createDirectories(cache()).resolve(environment.name() + ".lock");
    // A file lock keeps out other processes, but not other threads.
    synchronized (CondaInstaller.class) {
      try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
        if (channel.tryLock() == null) {
          progress.accept("Waiting for another process to install " + environment.name());
          channel.lock();
        }
        if (installed(environment).isEmpty()) {
          create(environment, installer);
        }
      }
    }
  }

  /**
   * A conda environment cannot be moved, so it is built in place. A marker file shows that it is
   * complete.
   */
  private void create(Environment environment, Path installer)
      throws IOException, InterruptedException {
    Path prefix = cache().resolve(environment.name());
    String packages = String.join(", ", environment.packages());
    FileTrees.delete(prefix);
    progress.accept("Installing %s from conda-forge into %s".formatted(packages, prefix));

    List<String> command = new ArrayList<>(List.of(installer.toString(), "create", "--yes"));
    command.addAll(List.of("--prefix", prefix.toString()));
    command.addAll(List.of("--override-channels", "--channel", "conda-forge"));
    command.addAll(environment.packages());
    Path log = cache().resolve(environment.name() + ".log");
    Instant start = Instant.now();
    try (LoggedProcess process = LoggedProcess.start(new ProcessBuilder(command), log)) {
      while (!process.endsWithin(PROGRESS_INTERVAL)) {
        long seconds = Duration.between(start, Instant.now()).toSeconds();
        progress.accept("Still installing after %d s; details are in %s".formatted(seconds, log));
      }
      if (process.exitCode() != 0) {
        throw process.failure(installer.getFileName() + " could not install " + packages);
      }
    }
    Files.createFile(prefix.resolve(COMPLETE_MARKER));
  }

  private Path installer(Environment environment) {
    SearchPath path = SearchPath.parse(variables.get("PATH"));
    Stream<Path> onPath =
        Stream.of("micromamba", "mamba", "conda").flatMap(name -> path.find(name).stream());
    // After their shell set-up, the command may be a shell function that is not on PATH. Then only
    // these variables name the program.
    Stream<Path> named =
        Stream.of("MAMBA_EXE", "CONDA_EXE")
            .flatMap(name -> new UserDirectories(variables).pathIn(name).stream())
            .filter(SearchPath::isProgram);
    return Stream.concat(onPath, named)
        .findFirst()
        .orElseThrow(
            () ->
                new LocalModeException(
                    "install micromamba, mamba or conda, so that Coxswain can fetch %s from conda-forge; or %s"
                        .formatted(
                            String.join(", ", environment.packages()), environment.alternative())));
  }

  private Path cache() {
    return new UserDirectories(variables).cache();
  }
}
