package io.coxswain.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain pods on the local node, seen through a real API server. */
class LocalNodeIT {
  private static final Transcript transcript = new Transcript();
  private static ControlPlane plane;
  private static LocalNode node;
  private static KubernetesClient client;

  @BeforeAll
  static void start() {
    plane = ControlPlane.start(KubePrograms.locate(System.err::println));
    node = LocalNode.start(plane, SearchPath.system(), transcript);
    client = plane.connect();
  }

  @AfterAll
  static void stop() {
    client.close();
    node.close();
    plane.close();
  }

  @Test
  void theNodeIsReadyAndUntainted() {
    var registered = client.nodes().withName(LocalNode.NAME).get();

    assertThat(Readiness.isNodeReady(registered)).isTrue();
    assertThat(registered.getSpec().getTaints()).isEmpty();
  }

  @Test
  void initContainersRunFirstAndShareVolumesWithTheMainOne() {
    create(
        "ordered",
        """
        restartPolicy: Never
        volumes: [{name: scratch, emptyDir: {}}]
        initContainers:
          - {name: prepare, image: i, command: [sh, -c, 'echo prepared > /out/note'],
             volumeMounts: [{name: scratch, mountPath: /out}]}
          - {name: init-pytorch, image: i, command: ['false']}
        containers:
          - {name: main, image: i, command: [cat], args: [note], workingDir: /in,
             volumeMounts: [{name: scratch, mountPath: /in}]}
        """);

    Pod pod = awaitPhase("ordered", "Succeeded");

    assertThat(ending(pod).getReason()).isEqualTo("Completed");
    assertThat(Readiness.isPodReady(pod)).isFalse();
    assertThat(transcript.of("ordered")).containsExactly("prepared");
    assertThat(transcript.notices).filteredOn(text -> text.startsWith("Images")).hasSize(1);
  }

  @Test
  void aFailedInitContainerFailsThePodBeforeItsWorkStarts() {
    create(
        "unprepared",
        """
        restartPolicy: Never
        initContainers: [{name: prepare, image: i, command: ['false']}]
        containers: [{name: main, image: i, command: ['true']}]
        """);

    Pod pod = awaitPhase("unprepared", "Failed");

    assertThat(main(pod).getState().getWaiting().getReason()).isEqualTo("PodInitializing");
  }

  @Test
  void aNativeSidecarIsStoppedWhenTheWorkEnds() {
    create(
        "served",
        """
        restartPolicy: Never
        initContainers: [{name: proxy, image: i, restartPolicy: Always, command: [sleep, '600']}]
        containers: [{name: main, image: i, command: ['true']}]
        """);

    Pod pod = awaitPhase("served", "Succeeded");

    var sidecar = pod.getStatus().getInitContainerStatuses().get(0);
    assertThat(sidecar.getState().getTerminated().getExitCode()).isEqualTo(143);
  }

  @Test
  void aContainerWaitsForItsSecretAndThenSeesAllItsVariables() {
    client.resource(configMap("settings")).create();
    create(
        "configured",
        """
        restartPolicy: Never
        volumes: [{name: files, configMap: {name: settings}}]
        containers:
          - name: main
            image: i
            command: [sh, -c, 'echo "$GREETING $(WORD) $X_COLOUR" `cat /etc/app/COLOUR`']
            volumeMounts: [{name: files, mountPath: /etc/app}]
            envFrom: [{prefix: X_, configMapRef: {name: settings}}]
            env:
              - {name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
              - {name: GREETING, value: 'hello $(ME)'}
              - {name: WORD, valueFrom: {secretKeyRef: {name: late, key: word}}}
        """);
    Pod waiting = awaitMain("configured", status -> status.getState().getWaiting() != null);
    assertThat(main(waiting).getState().getWaiting())
        .extracting("reason", "message")
        .containsExactly("CreateContainerConfigError", "secret \"late\" not found");

    client
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName("late")
                .and()
                .addToStringData("word", "sesame")
                .build())
        .create();

    awaitPhase("configured", "Succeeded");
    assertThat(transcript.of("configured")).containsExactly("hello configured sesame red red");
  }

  @Test
  void aFailureCarriesItsCodeAndItsLastWords() {
    run("failing", "Never", "echo first; echo out of cheese >&2; exit 3");

    assertThat(ending(awaitPhase("failing", "Failed")))
        .extracting("exitCode", "reason", "message")
        .containsExactly(3, "Error", "first\nout of cheese\n");
  }

  @Test
  void aMessageWrittenToTheTerminationLogOutranksTheOutput() {
    create(
        "explaining",
        """
        restartPolicy: Never
        containers:
          - {name: main, image: i, command: [sh, -c, 'echo noise; printf why > /no/such/place; exit 1'],
             terminationMessagePath: /no/such/place, terminationMessagePolicy: FallbackToLogsOnError}
        """);

    assertThat(ending(awaitPhase("explaining", "Failed")).getMessage()).isEqualTo("why");
  }

  @Test
  void aCommandThatIsAbsentOrUnknownIsAStartError() {
    create("absent", "{restartPolicy: Never, containers: [{name: main, image: i}]}");
    create(
        "unknown",
        "{restartPolicy: Never, containers: [{name: main, image: i, command: [no-such-program]}]}");

    var absent = ending(awaitPhase("absent", "Failed"));
    var unknown = ending(awaitPhase("unknown", "Failed"));

    assertThat(List.of(absent, unknown))
        .allMatch(end -> end.getExitCode() == 128 && end.getReason().equals("StartError"));
    assertThat(absent.getMessage()).contains("set `command`");
    assertThat(unknown.getMessage()).contains("no-such-program");
  }

  @Test
  void aKilledContainerEndsWith137AndTakesItsChildrenAlong() {
    run("killed", "Never", "sleep 600 & echo $!; wait");
    assertThat(Readiness.isPodReady(awaitPhase("killed", "Running"))).isTrue();
    long child = Long.parseLong(firstLine("killed"));

    assertThat(node.kill("default", "killed")).isTrue();

    assertThat(ending(awaitPhase("killed", "Failed")).getExitCode()).isEqualTo(137);
    assertThat(Scripts.isRunning(child)).isFalse();
  }

  @Test
  void onFailureRestartsInPlaceAtOnceAndThenBacksOff() {
    run("crashing", "OnFailure", "echo again; exit 7");

    Pod pod =
        awaitMain(
            "crashing",
            status -> status.getRestartCount() == 1 && status.getState().getWaiting() != null);

    assertThat(pod.getStatus().getPhase()).isEqualTo("Running");
    assertThat(main(pod).getState().getWaiting().getReason()).isEqualTo("CrashLoopBackOff");
    assertThat(main(pod).getLastState().getTerminated().getExitCode()).isEqualTo(7);
    assertThat(pod("crashing").terminated().getLog()).isEqualTo("again\n");
  }

  @Test
  void deletionSendsSigtermAndThenRemovesThePod() {
    run("polite", "Always", "trap 'echo goodbye; exit 0' TERM; echo ready; sleep 600 & wait");
    firstLine("polite");

    pod("polite").delete();

    await().until(() -> pod("polite").get() == null);
    assertThat(transcript.of("polite")).containsExactly("ready", "goodbye");
  }

  @Test
  void aContainerThatIgnoresSigtermIsKilledAfterTheGracePeriod() {
    Pod kept = shell("stubborn", "Never", "trap '' TERM; echo ready; sleep 600");
    kept.addFinalizer("coxswain.io/test");
    client.resource(kept).create();
    firstLine("stubborn");
    Instant asked = Instant.now();

    pod("stubborn").withGracePeriod(1).delete();

    assertThat(ending(awaitPhase("stubborn", "Failed")).getExitCode()).isEqualTo(137);
    assertThat(Instant.now()).isAfter(asked.plusSeconds(1));
  }

  @Test
  void aForcedDeletionStopsTheProcess() {
    run("forced", "Never", "sleep 600 & echo $!; wait");
    long child = Long.parseLong(firstLine("forced"));

    pod("forced").withGracePeriod(0).delete();

    await().until(() -> !Scripts.isRunning(child));
  }

  @Test
  void childrenGoWithTheirOwner() {
    ConfigMap owner = client.resource(configMap("owner")).create();
    Service service =
        new ServiceBuilder()
            .withNewMetadata()
            .withName("owned")
            .withNamespace("default")
            .and()
            .withNewSpec()
            .withClusterIP("None")
            .and()
            .build();
    service.addOwnerReference(owner);
    client.resource(service).create();
    runOwnedBy(owner, "owned");

    client.resource(owner).delete();

    await().until(() -> pod("owned").get() == null && client.resource(service).get() == null);
  }

  @Test
  void foregroundAndOrphaningDeletionsComplete() {
    ConfigMap foreground = client.resource(configMap("foreground")).create();
    ConfigMap orphaning = client.resource(configMap("orphaning")).create();
    runOwnedBy(foreground, "taken");
    runOwnedBy(orphaning, "spared");

    client.resource(foreground).withPropagationPolicy(DeletionPropagation.FOREGROUND).delete();
    client.resource(orphaning).withPropagationPolicy(DeletionPropagation.ORPHAN).delete();

    await().until(() -> client.resource(foreground).get() == null);
    await().until(() -> client.resource(orphaning).get() == null);
    assertThat(pod("taken").get()).isNull();
    assertThat(pod("spared").get().getMetadata().getOwnerReferences()).isEmpty();
  }

  @Test
  void logsAreReadAndFollowedThroughTheApiServer(@TempDir Path directory) throws IOException {
    Path gate = directory.resolve("gate");
    run(
        "talking",
        "Never",
        "echo one; echo two; until [ -e " + gate + " ]; do sleep 0.1; done; echo three");
    awaitPhase("talking", "Running");
    var followed = new ByteArrayOutputStream();

    try (LogWatch watch = pod("talking").watchLog(followed)) {
      await().until(() -> followed.toString(StandardCharsets.UTF_8).equals("one\ntwo\n"));
      assertThat(pod("talking").usingTimestamps().tailingLines(1).getLog())
          .matches("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{9}Z two\n");
      Files.createFile(gate);
      await().until(() -> watch.onClose().toCompletableFuture().isDone());
    }

    assertThat(followed.toString(StandardCharsets.UTF_8)).isEqualTo("one\ntwo\nthree\n");
  }

  @Test
  void theLogPortRefusesAClientWithoutTheApiServersKey() {
    var status = client.nodes().withName(LocalNode.NAME).get().getStatus();
    Config config = plane.clientConfig();
    config.setMasterUrl(
        "https://127.0.0.1:" + status.getDaemonEndpoints().getKubeletEndpoint().getPort());

    // A client that got through would be told 404, which raw() returns as null.
    try (KubernetesClient direct = new KubernetesClientBuilder().withConfig(config).build()) {
      assertThatThrownBy(() -> direct.raw("/")).isInstanceOf(KubernetesClientException.class);
    }
  }

  private static void run(String name, String restartPolicy, String script) {
    client.resource(shell(name, restartPolicy, script)).create();
  }

  private static void runOwnedBy(ConfigMap owner, String name) {
    Pod pod = shell(name, "Never", "exec sleep 600");
    pod.addOwnerReference(owner);
    client.resource(pod).create();
    awaitPhase(name, "Running");
  }

  private static Pod shell(String name, String restartPolicy, String script) {
    Pod pod =
        parse(
            name,
            "containers: [{name: main, image: i, terminationMessagePolicy:"
                + " FallbackToLogsOnError}]");
    pod.getSpec().setRestartPolicy(restartPolicy);
    pod.getSpec().getContainers().get(0).setCommand(List.of("sh", "-c", script));
    return pod;
  }

  private static void create(String name, String spec) {
    client.resource(parse(name, spec)).create();
  }

  private static Pod parse(String name, String spec) {
    String yaml = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s, namespace: default}\nspec:\n%s";
    return client
        .getKubernetesSerialization()
        .unmarshal(yaml.formatted(name, spec.indent(2)), Pod.class);
  }

  private static ConfigMap configMap(String name) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .and()
        .addToData("COLOUR", "red")
        .build();
  }

  private static PodResource pod(String name) {
    return client.pods().withName(name);
  }

  private static Pod awaitPhase(String name, String phase) {
    return await().until(pod(name)::get, pod -> phase.equals(pod.getStatus().getPhase()));
  }

  private static Pod awaitMain(String name, Predicate<ContainerStatus> condition) {
    return await()
        .until(
            pod(name)::get,
            pod -> pod.getStatus().getContainerStatuses().stream().anyMatch(condition));
  }

  private static String firstLine(String pod) {
    return await().until(() -> transcript.of(pod), lines -> !lines.isEmpty()).get(0);
  }

  private static ContainerStatus main(Pod pod) {
    return pod.getStatus().getContainerStatuses().get(0);
  }

  private static ContainerStateTerminated ending(Pod pod) {
    return Objects.requireNonNull(main(pod).getState().getTerminated());
  }

  private static ConditionFactory await() {
    return Awaitility.await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(50));
  }

  private static final class Transcript implements NodeObserver {
    private record Line(String pod, String text) {}

    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final List<Line> lines = new CopyOnWriteArrayList<>();

    @Override
    public void notice(String text) {
      notices.add(text);
    }

    @Override
    public void output(Source source, String line) {
      lines.add(new Line(source.pod(), line));
    }

    List<String> of(String pod) {
      return lines.stream().filter(line -> line.pod().equals(pod)).map(Line::text).toList();
    }
  }
}
