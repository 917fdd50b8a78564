package io.coxswain.e2e;

import io.coxswain.text.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whichever pod has this name at the moment, and the harm that can be done to it. */
record RealPod(Namespace namespace, String name) {
  /** Runs on the node, since a command inside the container might die with it before it returns. */
  private static final String KILL_CHILD =
      """
      first=$(ctr tasks list | awk -v id="$0" '$1 == id {print $2}')
      kill -KILL $(busybox ps -o pid,ppid | awk -v parent="$first" '$2 == parent {print $1}')
      """;

  JsonNode read() {
    return namespace.get("pod/" + name);
  }

  String node() {
    return read().at("/spec/nodeName").asString();
  }

  String uid() {
    return read().at("/metadata/uid").asString();
  }

  String log() {
    return namespace.kubectl("logs", name);
  }

  /** What the pattern's first group captured, for each match in the log. */
  List<String> logged(Pattern pattern) {
    return pattern.matcher(log()).results().map(match -> match.group(1)).toList();
  }

  /** Signals the container's first process from its node: from inside, that process is immune. */
  void signal(String signal) {
    namespace.cluster().onNode(node(), "ctr", "tasks", "kill", "--signal", signal, container());
  }

  /** Kills what the first process started, as torchrun starts a rank, and leaves that one alone. */
  void killChild() {
    namespace.cluster().onNode(node(), "sh", "-c", KILL_CHILD, container());
  }

  void delete() {
    namespace.kubectl("delete", "pod", name, "--wait=false");
  }

  void deleteAndAwaitReplacement() {
    String old = uid();
    delete();
    LongAwait.await("a new " + name).until(() -> !uid().equals(old));
  }

  /** Asks the eviction API, as {@code kubectl drain} does. */
  void evict() {
    ObjectNode eviction = Json.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
    eviction.putObject("metadata").put("name", name);
    String path = "/api/v1/namespaces/%s/pods/%s/eviction".formatted(namespace.name(), name);
    namespace.cluster().kubectlReading(eviction.toString(), "create", "--raw", path, "-f", "-");
  }

  /** Keeps the object from going away until {@link #release}. */
  void hold() {
    setFinalizers("[\"coxswain.io/test\"]");
  }

  void release() {
    setFinalizers("null");
  }

  private String container() {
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
