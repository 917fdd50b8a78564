package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.CondaInstaller;
import io.coxswain.local.host.PythonLocator;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Loads a training job from {@code k8s/examples} and adapts it to a case. The cluster cannot pull
 * images, so the framework comes from a conda environment that is mounted into the pods.
 */
final class ExampleJob {
  static final int CHECKPOINT_EVERY = 25;

  private static final String TRAINING_LOOP = "\nfor step in range(start + 1, STEPS + 1):";

  private static final String ONE_POD_PER_NODE =
      """
      {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
        {"topologyKey": "kubernetes.io/hostname", "labelSelector": {},
         "matchLabelKeys": ["training.kubeflow.org/job-name"]}]}}
      """;

  private final Namespace namespace;
  private final ObjectNode job;

  private ExampleJob(Namespace namespace, String file) {
    this.namespace = namespace;
    this.job =
        (ObjectNode)
            Json.parse(
                namespace.kubectl(
                    "create",
                    "--dry-run=client",
                    "--validate=false",
                    "-o",
                    "json",
                    "-f",
                    "k8s/examples/" + file));
  }

  /** Keeps the image of the example. This is for local mode, which ignores images. */
  static ExampleJob unchanged(Namespace namespace, String file) {
    return new ExampleJob(namespace, file).checkedForNoAnnotations();
  }

  /** The example that has a bug, and the annotations that follow its progress. */
  static ExampleJob buggy(Namespace namespace, String name) {
    ExampleJob example = new ExampleJob(namespace, "pytorchjob-bug.yaml");
    example.job.withObject("/metadata").put("name", name);
    boolean isLocalMode = namespace.api() != namespace.cluster().api();
    return isLocalMode ? example : example.withCondaEnvironment(PythonLocator.PYTORCH);
  }

  static ExampleJob tensorFlow(Namespace namespace) {
    return unchanged(namespace, "tfjob-train.yaml").withCondaEnvironment(PythonLocator.TENSORFLOW);
  }

  static ExampleJob pyTorch(Namespace namespace) {
    return unchanged(namespace, "pytorchjob-train.yaml")
        .withCondaEnvironment(PythonLocator.PYTORCH);
  }

  ExampleJob withRestartPolicy(String policy) {
    job.findParents("template").forEach(role -> ((ObjectNode) role).put("restartPolicy", policy));
    return this;
  }

  ExampleJob withWorkers(int replicas) {
    ((ObjectNode) job.findValue("Worker")).put("replicas", replicas);
    return this;
  }

  /** Leaves only the Master, which runs this shell script. */
  ExampleJob asOnePodRunning(String script) {
    job.withObject("/spec/pytorchReplicaSpecs").remove("Worker");
    return editProgram(unused -> script);
  }

  ExampleJob withGracePeriodSeconds(int seconds) {
    pods().forEach(pod -> pod.put("terminationGracePeriodSeconds", seconds));
    return this;
  }

  ExampleJob withoutTorchrun() {
    for (ObjectNode pod : pods()) {
      ArrayNode command = mainContainer(pod).withArray("command");
      assertThat(command.remove(0).asString()).isEqualTo("torchrun");
      assertThat(command.remove(0).asString()).isEqualTo("--no-python");
    }
    return this;
  }

  ExampleJob with(String setting, String value) {
    job.withObject("/metadata/annotations").put("coxswain.io/" + setting, value);
    return this;
  }

  ExampleJob withBackoffLimit(int limit) {
    job.withObject("/spec/runPolicy").put("backoffLimit", limit);
    return this;
  }

  /**
   * Makes a run from step 0 endless, and a resumed run go on for two more checkpoints. A fault then
   * always comes in mid-training, however fast the host is, and only a job that has resumed can
   * succeed.
   */
  ExampleJob endlessUntilResumed() {
    return endlessUnless("start");
  }

  /** The same for a job that gets several faults, and ends only in the attempt after the last. */
  ExampleJob endlessUntilAttempt(int attempt) {
    return endlessUnless("start and os.environ['COXSWAIN_ATTEMPT'] == '" + attempt + "'");
  }

  private ExampleJob endlessUnless(String condition) {
    String length = "\nSTEPS = (start // CHECKPOINT_EVERY + 2) * CHECKPOINT_EVERY if %s else 10**9";
    return replace(TRAINING_LOOP, length.formatted(condition) + TRAINING_LOOP);
  }

  /** Sets a memory limit, and makes a rank allocate past it when it gets SIGUSR1. */
  ExampleJob runningOutOfMemoryOnSigusr1() {
    pods().forEach(pod -> mainContainer(pod).withObject("/resources/limits").put("memory", "1Gi"));
    String handler =
        """

        import signal
        signal.signal(signal.SIGUSR1, lambda *_: [b"x" * 2**26 for _ in range(2**8)])\
        """;
    return replace(TRAINING_LOOP, handler + TRAINING_LOOP);
  }

  ExampleJob editPods(Consumer<ObjectNode> edit) {
    pods().forEach(edit);
    return this;
  }

  ExampleJob named(String name) {
    job.withObject("/metadata").put("name", name);
    return this;
  }

  /**
   * Makes all ranks save and exit with 0 when any of them gets SIGTERM. They never do so at the
   * step of a regular checkpoint, so the step that the job resumes from shows which save it was.
   *
   * @param anyIsStopping a Python expression that asks every rank for its {@code stopping}
   */
  ExampleJob savingOnSigterm(String anyIsStopping) {
    withGracePeriodSeconds(60);
    String handler =
        """

        import signal
        stopping = False
        def on_sigterm(*_):
            global stopping
            stopping = True
        signal.signal(signal.SIGTERM, on_sigterm)
        """;
    String pause = "time.sleep(STEP_SECONDS)";
    String exit =
        """
        if step %% CHECKPOINT_EVERY and %s:
                save(step)
                sys.exit(0)
        """
            .formatted(anyIsStopping);
    return replace(TRAINING_LOOP, handler + TRAINING_LOOP).replace(pause, exit + "    " + pause);
  }

  ExampleJob replace(String text, String replacement) {
    return editProgram(
        program -> {
          assertThat(program).containsOnlyOnce(text);
          return program.replace(text, replacement);
        });
  }

  /**
   * Makes the program print a line every 2 s until its first checkpoint. It is otherwise silent
   * while it loads, which on a busy host could be taken for a stall.
   */
  ExampleJob loggingWhileLoading() {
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

  private ExampleJob checkedForNoAnnotations() {
    assertThat(job.at("/metadata/annotations")).as("the example's annotations").isEmpty();
    return this;
  }

  private ExampleJob withCondaEnvironment(CondaInstaller.Environment packages) {
    Path environment = new CondaInstaller(System.out::println).install(packages).getParent();
    pods().forEach(pod -> adaptPod(pod, environment));
    return this;
  }

  ExampleJob editProgram(UnaryOperator<String> edit) {
    for (ObjectNode pod : pods()) {
      ArrayNode command = mainContainer(pod).withArray("command");
      int last = command.size() - 1;
      command.set(last, edit.apply(command.get(last).asString()));
    }
    return this;
  }

  private List<ObjectNode> pods() {
    return job.findValues("template").stream().map(each -> each.withObject("/spec")).toList();
  }

  /**
   * Puts the pod on its own node and mounts the conda environment in place of the image. The
   * hostPath for checkpoints needs no change, because each node has its own /var/lib.
   */
  static void adaptPod(ObjectNode pod, Path environment) {
    pod.set("affinity", Json.parse(ONE_POD_PER_NODE));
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
