package io.coxswain.local.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.host.PortAllocator;
import io.coxswain.local.host.ProcessTree;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.volume.MountPathRewriter;
import io.coxswain.local.node.volume.PodVolumes;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Starts a container as a process on this machine, with its variables, addresses and mount paths
 * rewritten.
 *
 * @param directory holds the pod's files, and is deleted with the pod
 */
record ContainerLauncher(
    Pod pod, Container container, NodeContext node, PodVolumes volumes, Path directory) {
  /** The operator's init container that waits for a DNS name. It is skipped, as there is no DNS. */
  private static final String DNS_INIT_CONTAINER = "init-pytorch";

  private static final int MAX_MESSAGE_BYTES = 4096;

  /**
   * Starts the container, or returns a run that says why it could not be started.
   *
   * @throws ContainerConfigException if it should be tried again later
   */
  ContainerRun launch(Instant now) {
    if (name().equals(DNS_INIT_CONTAINER)
        && pod.getSpec().getInitContainers().contains(container)) {
      return ContainerRun.skipped(now);
    }
    node.notice("Images are ignored: each container's command runs as a process on this machine.");
    if (container.getCommand().isEmpty()) {
      return ContainerRun.failedToStart(
          "container \"%s\" has no command. Local mode ignores images and their entry points, so set `command`"
              .formatted(name()),
          now);
    }
    try {
      ProcessTree tree = ProcessTree.start(process());
      ContainerLog log = new ContainerLog();
      NodeListener.Source source = source();
      return ContainerRun.of(
          tree,
          now,
          log,
          line -> node.listener().output(source, line),
          code -> terminationMessage(code, log),
          node.wake());
    } catch (IOException | IllegalArgumentException | LocalModeException e) {
      return ContainerRun.failedToStart(String.valueOf(e.getMessage()), now);
    }
  }

  private ProcessBuilder process() throws IOException {
    ConfigMapAndSecretReader sources =
        new ConfigMapAndSecretReader(node.client(), pod.getMetadata().getNamespace());
    List<EnvVariable> declared = new EnvResolver(pod, sources).of(container);
    MountPathRewriter mounts = mounts();
    ReplicaAddressRewriter addresses = new ReplicaAddressRewriter(pod, declared, node.ports());
    Map<String, String> variables =
        EnvVariable.resolve(
            declared.stream()
                .map(addresses::localize)
                .map(variable -> variable.withValue(mounts.localize(variable.value())))
                .toList());
    List<String> command = new ArrayList<>();
    Stream.concat(container.getCommand().stream(), container.getArgs().stream())
        .map(word -> EnvVariable.expand(mounts.localize(addresses.localize(word)), variables))
        .forEach(command::add);
    warnIfNotEncodable(String.join("", command) + variables);

    ProcessBuilder builder = new ProcessBuilder();
    Map<String, String> environment = builder.environment();
    environment.put("PATH", node.path().toString());
    environment.put("HOSTNAME", pod.getMetadata().getName());
    // gRPC would send traffic between replicas to the user's proxy.
    environment.merge(
        "no_proxy", PortAllocator.LOOPBACK, (existing, added) -> existing + "," + added);
    environment.putAll(variables);
    Path workingDirectory = workingDirectory(mounts);
    SearchPath path = SearchPath.parse(environment.get("PATH"));
    command.set(0, program(command.get(0), workingDirectory, path).toString());
    return builder.command(command).directory(workingDirectory.toFile());
  }

  private MountPathRewriter mounts() throws IOException {
    Files.createDirectories(directory);
    Files.write(messageFile(), new byte[0]);
    Map<String, Path> mounts = volumes.mount(container);
    mounts.put(container.getTerminationMessagePath(), messageFile());
    return new MountPathRewriter(mounts);
  }

  private Path workingDirectory(MountPathRewriter mounts) throws IOException {
    String wanted = Optional.ofNullable(container.getWorkingDir()).orElse("");
    Path path = Path.of(mounts.localize(wanted)).toAbsolutePath();
    if (!Files.isDirectory(path)) {
      throw new IOException("workingDir \"" + wanted + "\" is not a directory on this machine");
    }
    return path;
  }

  private static Path program(String name, Path workingDirectory, SearchPath path)
      throws IOException {
    Optional<Path> found =
        name.contains("/")
            ? Optional.of(workingDirectory.resolve(name)).filter(SearchPath::isProgram)
            : path.find(name);
    return found.orElseThrow(
        () -> new IOException("\"" + name + "\": executable file not found on this machine"));
  }

  private void warnIfNotEncodable(String text) {
    // The character set in which the JDK hands arguments and variables to a process.
    Charset charset =
        Runtime.version().feature() == 17
            ? Charset.defaultCharset()
            : Charset.forName(System.getProperty("native.encoding"));
    if (!charset.newEncoder().canEncode(text)) {
      node.notice(
          "A container has text that %s cannot express, which becomes \"?\". Set LC_ALL=C.UTF-8."
              .formatted(charset));
    }
  }

  private String terminationMessage(int exitCode, ContainerLog log) {
    String message;
    try (InputStream file = Files.newInputStream(messageFile())) {
      message = new String(file.readNBytes(MAX_MESSAGE_BYTES), UTF_8);
    } catch (IOException e) {
      message = ""; // The container removed the file.
    }
    boolean fallBack = "FallbackToLogsOnError".equals(container.getTerminationMessagePolicy());
    return message.isEmpty() && exitCode != 0 && fallBack ? log.tail() : message;
  }

  private Path messageFile() {
    return directory.resolve(name() + ".termination-log");
  }

  private NodeListener.Source source() {
    return new NodeListener.Source(
        pod.getMetadata().getNamespace(),
        pod.getMetadata().getName(),
        name(),
        pod.getSpec().getContainers().indexOf(container) == 0);
  }

  private String name() {
    return container.getName();
  }
}
