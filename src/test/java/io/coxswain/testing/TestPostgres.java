package io.coxswain.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.CondaInstaller;
import io.coxswain.local.host.FileTrees;
import io.coxswain.local.host.PortAllocator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Runs a real PostgreSQL on loopback. It refuses to run as root, so for root it runs as nobody,
 * from a cache that nobody can read.
 */
public final class TestPostgres implements AutoCloseable {
  /** It has the characters that a URL must escape, and one that it need not. */
  public static final String PASSWORD = "s3cr/t+p@ss";

  private static final CondaInstaller.Environment POSTGRESQL =
      new CondaInstaller.Environment(
          "postgresql-18", List.of("postgresql=18"), "leave out the history's tests");
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");
  private static TestPostgres shared;

  private final Path programs;
  private final Path directory;
  private final int port = new PortAllocator().allocate();
  private final String settings;
  private boolean running;

  /** Creates and starts a server. The settings are arguments of {@code postgres}. */
  public TestPostgres(String settings) {
    this.settings = settings;
    Map<String, String> variables = new HashMap<>(System.getenv());
    if (AS_ROOT) {
      variables.put("XDG_CACHE_HOME", "/var/cache");
    }
    programs = new CondaInstaller(variables, System.err::println).install(POSTGRESQL);
    try {
      directory = Files.createTempDirectory("coxswain-postgres");
      Files.writeString(directory.resolve("password"), PASSWORD);
      if (AS_ROOT) {
        Files.setOwner(
            directory,
            directory
                .getFileSystem()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName("nobody"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    run(
        "initdb",
        "--pgdata=data",
        "--username=coxswain",
        "--pwfile=password",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    start();
  }

  /** Returns the server that all tests share, and that none may stop. */
  public static synchronized TestPostgres shared() {
    if (shared == null) {
      shared = new TestPostgres("-c fsync=off");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** Creates an empty database, and returns its {@code history.url}. */
  public String newDatabase() {
    String name = "test_" + UUID.randomUUID().toString().substring(0, 8);
    try (Connection admin =
            DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "coxswain", PASSWORD);
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return "postgresql://coxswain:%s@127.0.0.1:%d/%s"
        .formatted(PASSWORD.replace("/", "%2F"), port, name);
  }

  public void start() {
    run(
        "pg_ctl",
        "start",
        "--pgdata=data",
        "--log=server.log",
        "--options=-h 127.0.0.1 -p %d -k '' %s".formatted(port, settings));
    running = true;
  }

  /** Stops the server as a crash would, with no checkpoint. */
  public void stop() {
    run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
    running = false;
  }

  @Override
  public void close() {
    if (running) {
      stop();
    }
    FileTrees.delete(directory);
  }

  private void run(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as("%s: %s", command, output).isZero();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
