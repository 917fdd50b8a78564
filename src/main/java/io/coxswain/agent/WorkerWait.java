package io.coxswain.agent;

import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import java.util.Collection;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a launcher an init container that runs {@code wait-for-workers.sh}. It copies the main
 * container, so it needs no other image, has the same SSH configuration and passes the same
 * admission rules. Its resources add nothing to the pod's, since the two never run together.
 */
public final class WorkerWait {
  public static final String CONTAINER = "wait-for-workers";

  private static final String SCRIPT = InlineScript.load("wait-for-workers.sh");
  private static final List<String> COPIED =
      List.of(
          "image",
          "imagePullPolicy",
          "env",
          "envFrom",
          "resources",
          "securityContext",
          "volumeMounts");

  private WorkerWait() {}

  /**
   * Call it once the main container has all its mounts.
   *
   * @param directory where the pod has its hostfile and {@code discover_hosts.sh}
   * @param elastic whether to wait only for the workers that run
   * @param host the launcher's name in DNS
   * @param ports those on which the workers' sshd may listen
   */
  public static void addTo(
      PodManifestBuilder pod,
      String directory,
      boolean elastic,
      String host,
      Collection<Integer> ports) {
    ObjectNode container =
        Json.object().put("name", CONTAINER).setAll(pod.main().deepCopy().retain(COPIED));
    ArrayNode command =
        container
            .putArray("command")
            .add(WrapperState.SHELL)
            .add("-c")
            .add(SCRIPT)
            .add(CONTAINER)
            .add(directory)
            .add(elastic ? "running" : "all")
            .add(host);
    ports.forEach(port -> command.add(port.toString()));
    PodManifestBuilder.addFieldVariable(container, "COXSWAIN_POD_IP", "status.podIP");
    pod.spec().withArrayProperty("initContainers").add(container);
  }
}
