package io.coxswain.cli.client;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.text.Json;
import java.util.Comparator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A replica of the operator, and its port for plain HTTP. */
record OperatorPod(String name, int port) {
  private static final String SELECTOR = "app.kubernetes.io/name=coxswain";

  /**
   * Finds a replica that runs, and prefers one that is ready. Only one namespace is searched, since
   * the replica is sent the user's token, and anybody can give a pod of their own this label.
   */
  static OperatorPod find(ClusterSession session, String namespace) throws InterruptedException {
    ApiResponse response =
        session.send(
            ApiRequest.get(
                ApiPaths.collection(ApiPaths.POD, namespace)
                    + "?labelSelector="
                    + ApiPaths.encode(SELECTOR)));
    if (response.code() == 403) {
      throw new StartupException(
          "you may not list pods in %s, so no port can be forwarded to the operator; give its address with --server"
              .formatted(namespace));
    }
    if (!response.ok()) {
      throw session.failure("look for the operator", response);
    }
    return response
        .json()
        .path("items")
        .valueStream()
        .filter(pod -> Json.text(pod.path("status"), "phase").equals("Running"))
        .filter(pod -> !pod.path("metadata").has("deletionTimestamp"))
        .sorted(Comparator.comparing(pod -> !isReady(pod)))
        .flatMap(pod -> httpPorts(pod).map(port -> new OperatorPod(ApiPaths.nameOf(pod), port)))
        .findFirst()
        .orElseThrow(
            () ->
                new StartupException(
                    "no operator runs in the namespace %s; give --operator-namespace, or its address with --server"
                        .formatted(namespace)));
  }

  private static boolean isReady(JsonNode pod) {
    return pod.at("/status/conditions")
        .valueStream()
        .anyMatch(
            each ->
                Json.text(each, "type").equals("Ready")
                    && Json.text(each, "status").equals("True"));
  }

  private static Stream<Integer> httpPorts(JsonNode pod) {
    return pod.at("/spec/containers")
        .valueStream()
        .flatMap(container -> container.path("ports").valueStream())
        .filter(port -> Json.text(port, "name").equals("http"))
        .map(port -> port.path("containerPort").asInt());
  }
}
