package io.coxswain.agent;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.Labels;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts {@code wrapper.sh} around the command of each of a pod's containers. The script takes its
 * commands from an annotation, through a downward-API volume, so the pod needs no credentials and
 * no network path to the operator. When the script exits, the kubelet starts it again.
 */
public final class Wrapper {
  private static final String COMMAND_VOLUME = "coxswain-command";
  private static final String COMMAND_DIRECTORY = "/.coxswain/command";
  private static final String COMMAND_FILE = "command";
  private static final String MARKER_VOLUME = "coxswain-runs";
  private static final String MARKER_DIRECTORY = "/.coxswain/runs";

  private static final String SCRIPT = InlineScript.load("wrapper.sh");

  private Wrapper() {}

  /** The pod's programs wait until the operator has seen that their wrappers work. */
  public static void addTo(PodManifestBuilder pod, int attempt) {
    pod.spec().put("restartPolicy", RestartPolicy.ON_FAILURE.toString());
    ArrayNode volumes = pod.spec().withArrayProperty("volumes");
    volumes.addObject().put("name", MARKER_VOLUME).putObject("emptyDir");
    volumes
        .addObject()
        .put("name", COMMAND_VOLUME)
        .putObject("downwardAPI")
        .putArray("items")
        .addObject()
        .put("path", COMMAND_FILE)
        .putObject("fieldRef")
        .put("fieldPath", "metadata.annotations['" + Labels.WRAPPER_COMMAND + "']");
    pod.containers().forEach(Wrapper::wrap);
    pod.annotate(Labels.WRAPPER_COMMAND, WrapperCommand.waitFor(attempt, 0).toString())
        .annotate(
            Labels.WRAPPED_CONTAINERS,
            pod.containers().stream().map(each -> Json.text(each, "name")).collect(joining(",")));
  }

  private static void wrap(ObjectNode container) {
    ArrayNode program = container.withArrayProperty("command");
    container
        .putArray("command")
        .add(WrapperState.SHELL)
        .add("-c")
        .add(SCRIPT)
        .add("coxswain")
        .add(COMMAND_DIRECTORY + "/" + COMMAND_FILE)
        .add(MARKER_DIRECTORY + "/" + Json.text(container, "name"))
        .addAll(program);
    ArrayNode mounts = container.withArrayProperty("volumeMounts");
    mounts.addObject().put("name", MARKER_VOLUME).put("mountPath", MARKER_DIRECTORY);
    mounts
        .addObject()
        .put("name", COMMAND_VOLUME)
        .put("mountPath", COMMAND_DIRECTORY)
        .put("readOnly", true);
  }
}
