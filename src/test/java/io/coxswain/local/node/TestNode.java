package io.coxswain.local.node;

import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.local.host.SearchPath;
import io.coxswain.local.node.volume.PersistentVolumeStore;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Starts one local node and its control plane for all tests, and helps them run pods on it. */
final class TestNode {
  static final RecordingListener LISTENER = new RecordingListener();
  static final ControlPlane PLANE = ControlPlane.start(KubeBinaries.locate(System.err::println));
  static final LocalNode NODE =
      LocalNode.start(
          PLANE,
          PersistentVolumeStore.temporary(PLANE),
          SearchPath.system(),
          LISTENER,
          new NodeTimings(Duration.ofMillis(50), Duration.ofMillis(50)));
  static final KubernetesClient CLIENT = PLANE.connect();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(TestNode::stop));
  }

  private TestNode() {}

  private static void stop() {
    CLIENT.close();
    NODE.close();
    PLANE.close();
  }

  static void run(String name, String restartPolicy, String script) {
    CLIENT.resource(shell(name, restartPolicy, script)).create();
  }

  static void runOwnedBy(ConfigMap owner, String name) {
    Pod pod = shell(name, "Never", "exec sleep 600");
    pod.addOwnerReference(owner);
    CLIENT.resource(pod).create();
    awaitPhase(name, "Running");
  }

  static Pod shell(String name, String restartPolicy, String script) {
    Pod pod =
        parse(
            name,
            "containers: [{name: main, image: i, terminationMessagePolicy:"
                + " FallbackToLogsOnError}]");
    pod.getSpec().setRestartPolicy(restartPolicy);
    pod.getSpec().getContainers().get(0).setCommand(List.of("sh", "-c", script));
    return pod;
  }

  static void submit(String name, String spec) {
    CLIENT.resource(parse(name, spec)).create();
  }

  static Pod parse(String name, String spec) {
    String yaml = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s, namespace: default}\nspec:\n%s";
    return CLIENT
        .getKubernetesSerialization()
        .unmarshal(yaml.formatted(name, spec.indent(2)), Pod.class);
  }

  static ConfigMap configMap(String name) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .and()
        .addToData("COLOUR", "red")
        .build();
  }

  static PodResource pod(String name) {
    return CLIENT.pods().withName(name);
  }

  static Pod awaitPhase(String name, String phase) {
    return await().until(pod(name)::get, pod -> phase.equals(pod.getStatus().getPhase()));
  }

  static Pod awaitMain(String name, Predicate<ContainerStatus> condition) {
    return await()
        .until(
            pod(name)::get,
            pod -> pod.getStatus().getContainerStatuses().stream().anyMatch(condition));
  }

  static String firstLine(String pod) {
    return await().until(() -> LISTENER.of(pod), lines -> !lines.isEmpty()).get(0);
  }

  static ContainerStatus main(Pod pod) {
    return pod.getStatus().getContainerStatuses().get(0);
  }

  static ContainerStateTerminated termination(Pod pod) {
    return Objects.requireNonNull(main(pod).getState().getTerminated());
  }

  static ConditionFactory await() {
    return Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25));
  }

  static final class RecordingListener implements NodeListener {
    private record Line(String pod, String text) {}

    final List<String> notices = new CopyOnWriteArrayList<>();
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
