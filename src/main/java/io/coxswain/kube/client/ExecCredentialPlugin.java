package io.coxswain.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.ExecEnvVar;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a kubeconfig's {@code exec} credential plugin. fabric8's own runner has no timeout, does not
 * set {@code KUBERNETES_EXEC_INFO}, and mixes the plugin's standard error into the output that it
 * parses. When the plugin fails, it logs that output, which may hold secrets.
 *
 * @param kubeconfig the file that names the plugin, where a relative command starts
 * @param cluster describes the cluster to a plugin that sets {@code provideClusterInfo}
 */
record ExecCredentialPlugin(ExecConfig exec, Path kubeconfig, JsonNode cluster) {
  private static final Logger LOG = LoggerFactory.getLogger(ExecCredentialPlugin.class);

  /** Leaves a person enough time to sign in through a browser. */
  static final Duration TIMEOUT = Duration.ofMinutes(2);

  private static final int MAX_OUTPUT_BYTES = 1 << 20;

  /**
   * Holds a token, or a client certificate and its key. The fields that the plugin omits are empty.
   */
  record Credential(String token, String certificate, String key, @Nullable Instant expiry) {
    boolean isValidAt(Instant time) {
      return expiry == null || expiry.isAfter(time);
    }

    @Override
    public String toString() {
      return "a credential that expires at " + expiry;
    }
  }

  /**
   * Blocks until the plugin has exited, and throws {@link StartupException} if it gave no
   * credential.
   */
  Credential run(Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    Process process = start();
    try {
      process.getOutputStream().close();
      Future<Void> stderrLogged = inBackground(() -> logStderr(process));
      byte[] output =
          inBackground(() -> process.getInputStream().readNBytes(MAX_OUTPUT_BYTES))
              .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (output.length == MAX_OUTPUT_BYTES) {
        throw failure("printed 1 MiB or more", null);
      }
      if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        throw new TimeoutException();
      }
      if (process.exitValue() != 0) {
        // Its standard error explains the failure, so that must be logged first.
        stderrLogged.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        throw failure("exited with " + process.exitValue(), null);
      }
      return parseCredential(output);
    } catch (TimeoutException e) {
      throw failure("did not end within " + Durations.format(timeout), e);
    } catch (IOException | ExecutionException e) {
      throw failure("cannot be read from: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("was interrupted", e);
    } finally {
      kill(process.toHandle());
    }
  }

  private Process start() {
    String command = requireNonNullElse(exec.getCommand(), "");
    ProcessBuilder builder =
        new ProcessBuilder(
            command.contains("/") ? kubeconfig.resolveSibling(command).toString() : command);
    builder.command().addAll(requireNonNullElse(exec.getArgs(), List.of()));
    for (ExecEnvVar variable : requireNonNullElse(exec.getEnv(), List.<ExecEnvVar>of())) {
      builder.environment().put(variable.getName(), requireNonNullElse(variable.getValue(), ""));
    }
    builder.environment().put("KUBERNETES_EXEC_INFO", Json.write(execInfo()));
    try {
      return builder.start();
    } catch (IOException e) {
      String hint = requireNonNullElse(exec.getInstallHint(), "Install it, or put it on PATH");
      throw failure("cannot be started. " + MessageText.head(hint, 1024), e);
    }
  }

  private JsonNode execInfo() {
    ObjectNode info =
        Json.object().put("apiVersion", exec.getApiVersion()).put("kind", "ExecCredential");
    ObjectNode spec = info.putObject("spec").put("interactive", false);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      spec.set("cluster", cluster);
    }
    return info;
  }

  /** Logs each line as it arrives, because the plugin may be asking the user to sign in. */
  private @Nullable Void logStderr(Process process) throws IOException {
    try (BufferedReader lines = process.errorReader(UTF_8)) {
      lines
          .lines()
          .filter(line -> !line.isBlank())
          .forEach(
              line -> LOG.warn("{} says: {}", exec.getCommand(), MessageText.head(line, 4096)));
    }
    return null;
  }

  /** The output holds secrets, so errors quote neither the output nor the parser's message. */
  private Credential parseCredential(byte[] output) {
    try {
      JsonNode execCredential = Json.MAPPER.readTree(output);
      JsonNode status = execCredential.path("status");
      Credential credential =
          new Credential(
              Json.text(status, "token"),
              Json.text(status, "clientCertificateData"),
              Json.text(status, "clientKeyData"),
              Json.time(status, "expirationTimestamp"));
      if (!Json.text(execCredential, "apiVersion").equals(exec.getApiVersion())) {
        throw failure("did not answer in the kubeconfig's version, " + exec.getApiVersion(), null);
      }
      if (credential.token().isEmpty()
          && (credential.certificate().isEmpty() || credential.key().isEmpty())) {
        throw failure("gave neither a token nor a certificate with its key", null);
      }
      return credential;
    } catch (JacksonException | DateTimeParseException e) {
      throw failure("did not print an ExecCredential in JSON", null);
    }
  }

  private StartupException failure(String what, @Nullable Exception cause) {
    String message = "the credential plugin " + exec.getCommand() + " " + what;
    return cause == null ? new StartupException(message) : new StartupException(message, cause);
  }

  private static void kill(ProcessHandle process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static <T extends @Nullable Object> Future<T> inBackground(Callable<T> task) {
    FutureTask<T> future = new FutureTask<>(task);
    Thread thread = new Thread(future, "coxswain-credential-plugin");
    thread.setDaemon(true);
    thread.start();
    return future;
  }
}
