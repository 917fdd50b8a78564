package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Inspects and calls the operator that the shipped manifests have installed in a namespace. */
record Installation(Namespace namespace) {
  private static final String REPLICA_SELECTOR = "app.kubernetes.io/name=coxswain";

  List<RealPod> replicas() {
    return namespace.namesOf("pods?labelSelector=" + REPLICA_SELECTOR).stream()
        .map(namespace::pod)
        .toList();
  }

  /** Waits until there are two ready replicas, and each sees this many event bus members. */
  void awaitMembers(int members) {
    Pattern size = Pattern.compile("The event bus has (\\d+) member");
    LongAwait.await("two replicas on a bus of " + members)
        .untilAsserted(
            () ->
                assertThat(replicas())
                    .hasSize(2)
                    .allSatisfy(
                        replica -> {
                          assertThat(replica.log()).contains("Answering on the event bus");
                          assertThat(replica.logged(size)).endsWith(Integer.toString(members));
                        }));
    awaitRollout();
  }

  /**
   * Runs the example service in a pod beside the replicas, with the TLS key that they generated.
   */
  RealPod startConsumer(Path scratch) throws IOException {
    Path classes = Files.createDirectory(scratch.resolve("classes"));
    String[] javac = {
      "-proc:none",
      "-cp",
      "target/coxswain.jar",
      "-d",
      classes.toString(),
      "docs/examples/FollowJobs.java"
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac)).isZero();
    namespace.kubectl("create", "configmap", "follow-jobs", "--from-file=" + classes);
    namespace.kubectl("apply", "-f", "docs/examples/follow-jobs-pod.yaml");
    RealPod consumer = namespace.pod("follow-jobs");
    LongAwait.await("the consumer to catch up").until(() -> consumer.log().contains("caught up"));
    return consumer;
  }

  void awaitRollout() {
    namespace.kubectl("rollout", "status", "deployment/coxswain", "--timeout=5m");
  }

  /** Waits until new replicas are ready, and these have gone. */
  void awaitReplacementOf(List<RealPod> old) {
    awaitRollout();
    LongAwait.await("the old replicas to go")
        .until(() -> replicas().stream().noneMatch(old::contains));
  }

  void awaitNoReplicas() {
    LongAwait.await("the replicas to go").until(() -> replicas().isEmpty());
  }

  /**
   * Deleting an install takes away the replicas' permissions before they can release their Leases.
   * The next operator would wait for those to expire.
   */
  void deleteLeases() {
    namespace
        .cluster()
        .kubectl("delete", "leases", "--namespace=default", "--selector=coxswain.io/scope");
  }

  /**
   * Sends a GET to the Service by its DNS name, and trusts only the certificate that the replicas
   * generated.
   */
  String httpsGet(Namespace caller, String path, Path scratch) throws IOException {
    String stored = namespace.get("secrets/coxswain-https").at("/data/ca.crt").asString();
    Path authority = Files.write(scratch.resolve("ca.crt"), Base64.getDecoder().decode(stored));
    String host = "coxswain." + namespace.name() + ".svc:8443";
    return curl(
        caller,
        "https://" + host + path,
        "--cacert",
        authority.toString(),
        "--resolve",
        host + ":" + address());
  }

  String plainGet(Namespace caller, String path) {
    return curl(caller, "http://" + address() + ":8080" + path);
  }

  /** Sends a GET to the plain HTTP port through {@code kubectl port-forward}. */
  String forwardedGet(Namespace caller, String path) throws IOException {
    Process forward =
        namespace
            .cluster()
            .command(
                "kubectl", "-n", namespace.name(), "port-forward", "service/coxswain", "8081:8080")
            .redirectErrorStream(true)
            .redirectOutput(Redirect.DISCARD)
            .start();
    try {
      return LongAwait.await("the forwarded port")
          .until(() -> curl(caller, "http://127.0.0.1:8081" + path), answer -> !answer.isEmpty());
    } finally {
      forward.destroyForcibly().onExit().join();
    }
  }

  /**
   * Sends a GET as the default service account of the caller's namespace. Returns the body, a space
   * and the status code.
   */
  private String curl(Namespace caller, String url, String... options) {
    String token = caller.kubectl("create", "token", "default").strip();
    List<String> command =
        new ArrayList<>(List.of("curl", "-sS", "--noproxy", "*", "--max-time", "60"));
    command.addAll(List.of("-w", " %{http_code}", "-H", "Authorization: Bearer " + token, url));
    command.addAll(List.of(options));
    return namespace.cluster().exec(command.toArray(String[]::new));
  }

  private String address() {
    return namespace.get("services/coxswain").at("/spec/clusterIP").asString();
  }

  void assertHealthy() {
    for (RealPod replica : replicas()) {
      assertThat(replica.read().at("/status/containerStatuses/0/restartCount").asInt()).isZero();
      assertThat(replica.log()).doesNotContain("\"level\":\"ERROR\"", "forbidden");
    }
  }
}
