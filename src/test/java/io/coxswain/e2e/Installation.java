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

/** The shipped Deployment, in the namespace where it has been applied. */
record Installation(Namespace namespace) {
  private static final String REPLICAS = "app.kubernetes.io/name=coxswain";

  /** Gives each live node the image that the Deployment names. */
  static void loadImage(RealCluster cluster, Path scratch) {
    String archive = scratch.resolve("coxswain.tar").toString();
    cluster.exec("src/test/cluster/operator-image.sh", System.getProperty("java.home"), archive);
    String readiness = "{.status.conditions[?(@.type==\"Ready\")].status}";
    cluster
        .kubectl(
            "get",
            "nodes",
            "-o",
            "jsonpath={range .items[*]}{.metadata.name} " + readiness + "{\"\\n\"}{end}")
        .lines()
        .filter(line -> line.endsWith(" True"))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .forEach(node -> cluster.onNode(node, "ctr", "images", "import", archive));
  }

  List<RealPod> replicas() {
    return namespace
        .kubectl("get", "pods", "-l", REPLICAS, "-o", "name")
        .lines()
        .map(name -> namespace.pod(name.substring("pod/".length())))
        .toList();
  }

  /** Waits until there are two replicas, which serve and see a bus of this size. */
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

  /** Runs the example service in a pod beside the replicas, with the key that they made. */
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

  /** Asks the Service by its name, and trusts only the certificate that the replicas generated. */
  String httpsGet(Namespace caller, String path, Path scratch) throws IOException {
    String stored = namespace.get("secret/coxswain-https").at("/data/ca.crt").asString();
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

  /** Asks the plain port by way of {@code kubectl port-forward}. */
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

  /** The body and then the status, for a token of the default account in the caller's namespace. */
  private String curl(Namespace caller, String url, String... options) {
    String token = caller.kubectl("create", "token", "default").strip();
    List<String> words =
        new ArrayList<>(List.of("curl", "-sS", "--noproxy", "*", "--max-time", "60"));
    words.addAll(List.of("-w", " %{http_code}", "-H", "Authorization: Bearer " + token, url));
    words.addAll(List.of(options));
    return namespace.cluster().exec(words.toArray(String[]::new));
  }

  private String address() {
    return namespace.get("service/coxswain").at("/spec/clusterIP").asString();
  }

  void assertHealthy() {
    for (RealPod replica : replicas()) {
      assertThat(replica.read().at("/status/containerStatuses/0/restartCount").asInt()).isZero();
      assertThat(replica.log()).doesNotContain("\"level\":\"ERROR\"", "forbidden");
    }
  }
}
