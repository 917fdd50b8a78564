package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.job.Json;
import io.coxswain.local.Conda;
import io.coxswain.local.Python;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A training example from {@code k8s/examples}, fitted to a cluster that can pull no image. */
final class Example {
  private static final String TRAINING_LOOP = "\nfor step in range(start + 1, STEPS + 1):";

  private static final String ONE_POD_A_NODE =
      """
      {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
        {"topologyKey": "kubernetes.io/hostname", "labelSelector": {}}]}}
      """;

  private final Namespace namespace;
  private final ObjectNode job;

  private Example(Namespace namespace, String file, Conda.Environment packages) {
    this.namespace = namespace;
    this.job =
        (ObjectNode)
            Json.parse(
                namespace.kubectl(
                    "create", "--dry-run=client", "-o", "json", "-f", "k8s/examples/" + file));
    Path environment = new Conda(System.out::println).install(packages).getParent();
    pods().forEach(pod -> fit(pod, environment));
  }

  static Example tensorFlow(Namespace namespace) {
    return new Example(namespace, "tfjob-train.yaml", Python.TENSORFLOW);
  }

  static Example pyTorch(Namespace namespace) {
    return new Example(namespace, "pytorchjob-train.yaml", Python.PYTORCH);
  }

  Example with(String setting, String value) {
    job.withObject("/metadata/annotations").put("coxswain.io/" + setting, value);
    return this;
  }

  Example withBackoffLimit(int limit) {
    job.withObject("/spec/runPolicy").put("backoffLimit", limit);
    return this;
  }

  /**
   * A run from step 0 never ends, and a resumed one goes on for two more checkpoints. So a fault
   * lands in mid-training at any speed, and only a job that has resumed can succeed.
   */
  Example endlessUntilResumed() {
    String length = "\nSTEPS = start + 2 * CHECKPOINT_EVERY if start else 10**9";
    return editProgram(program -> program.replace(TRAINING_LOOP, length + TRAINING_LOOP));
  }

  /** The way to the first checkpoint is silent, and on a busy host can pass for a stall. */
  Example talkativeWhileLoading() {
    String ticker =
        """
        import threading, time
        def tick():
            while "step" not in globals() or step < start + CHECKPOINT_EVERY:
                print("loading\\n", end="")
                time.sleep(2)
        threading.Thread(target=tick, daemon=True).start()
        """;
    return editProgram(program -> ticker + program);
  }

  SubmittedJob submit() {
    return namespace.submit(job.toString());
  }

  private Example editProgram(UnaryOperator<String> edit) {
    for (ObjectNode pod : pods()) {
      ArrayNode command = mainContainer(pod).withArray("command");
      int last = command.size() - 1;
      assertThat(command.get(last).asString()).contains(TRAINING_LOOP);
      command.set(last, edit.apply(command.get(last).asString()));
    }
    return this;
  }

  private List<ObjectNode> pods() {
    return job.findValues("template").stream().map(each -> each.withObject("/spec")).toList();
  }

  /** The checkpoints' hostPath stays: it is under /var/lib, which each node has to itself. */
  private static void fit(ObjectNode pod, Path environment) {
    pod.set("affinity", Json.parse(ONE_POD_A_NODE));
    String prefix = environment.toString();
    pod.withArray("volumes")
        .addObject()
        .put("name", "conda")
        .putObject("hostPath")
        .put("path", prefix);

    ObjectNode container = mainContainer(pod).put("image", RealCluster.BASE_IMAGE);
    container
        .withArray("volumeMounts")
        .addObject()
        .put("name", "conda")
        .put("mountPath", prefix)
        .put("readOnly", true);
    container.withArray("env").addObject().put("name", "PATH").put("value", prefix + "/bin:/bin");
  }

  private static ObjectNode mainContainer(ObjectNode pod) {
    return (ObjectNode) pod.at("/containers/0");
  }
}
