package io.coxswain.e2e;

import io.coxswain.model.Labels;
import io.coxswain.text.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads, signals, deletes or evicts a pod. It refers to the pod by name, so it follows
 * replacements.
 */
record RealPod(Namespace namespace, String name) {
  /** This script runs on the node, because inside the container it could die before it returns. */
  private static final String KILL_CHILD =
      """
      first=$(ctr tasks list | awk -v id="$0" '$1 == id {print $2}')
      kill -KILL $(busybox ps -o pid,ppid | awk -v parent="$first" '$2 == parent {print $1}')
      """;

  /** Lists the Python processes of a container, without a torchrun that started them. */
  private static final String FIND_RANK =
      """
      for pid in $(ctr tasks ps "$0" | awk 'NR > 1 {print $1}'); do
        case $(readlink /proc/$pid/exe) in *python*) grep -q torchrun /proc/$pid/cmdline || echo $pid ;; esac
      done | grep .
      """;

  JsonNode read() {
    return namespace.get("pods/" + name);
  }

  String node() {
    return read().at("/spec/nodeName").asString();
  }

  String uid() {
    return read().at("/metadata/uid").asString();
  }

  String log() {
    return namespace.getText("v1", "pods/" + name + "/log");
  }

  /** What the pattern's first group captured, for each match in the log. */
  List<String> logged(Pattern pattern) {
    return pattern.matcher(log()).results().map(match -> match.group(1)).toList();
  }

  /**
   * Signals the container's process 1 from the node. The kernel ignores SIGKILL and SIGSTOP that
   * are sent to it from inside the container.
   */
  void signal(String signal) {
    namespace.cluster().onNode(node(), "ctr", "tasks", "kill", "--signal", signal, containerId());
  }

  /** Kills the children of the container's process 1, such as the rank that torchrun started. */
  void killChild() {
    namespace.cluster().onNode(node(), "sh", "-c", KILL_CHILD, containerId());
  }

  /** The id, on the pod's node, of the process that trains. This fails while there is none. */
  String rankProcess() {
    return namespace.cluster().onNode(node(), "sh", "-c", FIND_RANK, containerId()).strip();
  }

  void signalRank(String signal) {
    namespace.cluster().onNode(node(), "busybox", "kill", "-s", signal, rankProcess());
  }

  int restartCount() {
    return read().at("/status/containerStatuses/0/restartCount").asInt(0);
  }

  String wrapperCommand() {
    return Json.text(read().at("/metadata/annotations"), Labels.WRAPPER_COMMAND);
  }

  void delete() {
    namespace.kubectl("delete", "pod", name, "--wait=false");
  }

  void deleteAndAwaitReplacement() {
    String old = uid();
    delete();
    LongAwait.await("a new " + name).until(() -> !uid().equals(old));
  }

  /** Evicts the pod through the eviction API, as {@code kubectl drain} does. */
  void evict() {
    ObjectNode eviction = Json.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
    eviction.putObject("metadata").put("name", name);
    String path = "/api/v1/namespaces/%s/pods/%s/eviction".formatted(namespace.name(), name);
    namespace.cluster().kubectlReading(eviction.toString(), "create", "--raw", path, "-f", "-");
  }

  /** Adds a finalizer, which keeps the pod object until {@link #removeFinalizer} is called. */
  void addFinalizer() {
    setFinalizers("[\"coxswain.io/test\"]");
  }

  void removeFinalizer() {
    setFinalizers("null");
  }

  private String containerId() {
    return read()
        .at("/status/containerStatuses/0/containerID")
        .asString()
        .replace("containerd://", "");
  }

  private void setFinalizers(String json) {
    namespace.kubectl(
        "patch", "pod", name, "--type=merge", "-p", "{\"metadata\":{\"finalizers\":" + json + "}}");
  }
}
