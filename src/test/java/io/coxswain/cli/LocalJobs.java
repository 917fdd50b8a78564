package io.coxswain.cli;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.local.ConsoleOutput;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * One cluster with a local node and an operator that keeps a history, for tests of the commands.
 */
public final class LocalJobs {
  public static final TestCluster CLUSTER =
      TestCluster.start(
          Stream.of("TFJob", "TrainJob")
              .map(kind -> FrameworkRegistry.named(kind).orElseThrow())
              .toList());

  private static final LocalNode NODE =
      LocalNode.start(
          CLUSTER.plane(),
          PersistentVolumeStore.temporary(CLUSTER.plane()),
          SearchPath.system(),
          new ConsoleOutput(new PrintWriter(Writer.nullWriter())));

  private static final Path HISTORY = CLUSTER.plane().directory().resolve("history.db");
  private static final EmbeddedOperator OPERATOR =
      EmbeddedOperator.launch(
              CLUSTER.kubeconfig(),
              "kinds: TFJob,TrainJob\nhttp: {port: 0, auth: token}\nhistory: {url: %s}"
                  .formatted(HISTORY))
          .ready();

  public static final String SERVER = "http://127.0.0.1:" + OPERATOR.httpPort() + "/";

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  OPERATOR.close();
                  NODE.close();
                  CLUSTER.close();
                }));
  }

  private LocalJobs() {}

  /**
   * A TFJob whose Workers run a script. {@code $POD} is the pod's name, and {@code $1} the text
   * "first".
   */
  public static ObjectNode shellJob(String name, int workers, String restartPolicy, String script) {
    ObjectNode job = Manifests.tfJob(name, workers, restartPolicy);
    ObjectNode pod =
        job.withObject("/spec/tfReplicaSpecs/Worker/template/spec")
            .put("terminationGracePeriodSeconds", 1);
    ObjectNode container = (ObjectNode) pod.at("/containers/0");
    container.putArray("command").add("sh").add("-c").add(script).add("sh");
    container.putArray("args").add("first");
    container
        .putArray("env")
        .add(
            Manifests.json(
                "{'name': 'POD', 'valueFrom': {'fieldRef': {'fieldPath': 'metadata.name'}}}"));
    return job;
  }

  /** Runs a command as the administrator, in a namespace. */
  public static CommandRun run(TestNamespace namespace, String command, String... arguments) {
    return new CommandRun(
        Stream.concat(
                Stream.of(command, "-n", namespace.name(), "--kubeconfig=" + CLUSTER.kubeconfig()),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** The same, with the operator's address. */
  public static CommandRun runWithServer(
      TestNamespace namespace, String command, String... arguments) {
    return run(
        namespace,
        command,
        Stream.concat(Stream.of("--server=" + SERVER), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** Deletes a job once its logs are saved. The GC waits for that, but a user's delete does not. */
  public static void deleteOnceRecorded(TestNamespace namespace, String job) {
    String uid = ApiPaths.uidOf(namespace.job(job));
    try (HistoryStore store = new HistoryStore(new HistoryUrl.Embedded(HISTORY))) {
      eventually(() -> assertThat(store.completeAmong(List.of(uid))).hasSize(1));
    }
    CLUSTER.delete(namespace.pathOf(job));
  }

  /** Submits a job with a TTL of 0, and waits until it has been deleted. Returns its UID. */
  public static String runUntilExpired(TestNamespace namespace, ObjectNode job) {
    job.withObject("/spec/runPolicy").put("ttlSecondsAfterFinished", 0);
    String uid = ApiPaths.uidOf(namespace.submit(job));
    eventually(() -> assertThat(namespace.job(ApiPaths.nameOf(job)).isMissingNode()).isTrue());
    return uid;
  }
}
