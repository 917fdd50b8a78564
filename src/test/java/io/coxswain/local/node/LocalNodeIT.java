package io.coxswain.local.node;

import static io.coxswain.local.node.TestNode.CLIENT;
import static io.coxswain.local.node.TestNode.LISTENER;
import static io.coxswain.local.node.TestNode.NODE;
import static io.coxswain.local.node.TestNode.awaitMain;
import static io.coxswain.local.node.TestNode.awaitPhase;
import static io.coxswain.local.node.TestNode.configMap;
import static io.coxswain.local.node.TestNode.firstLine;
import static io.coxswain.local.node.TestNode.main;
import static io.coxswain.local.node.TestNode.pod;
import static io.coxswain.local.node.TestNode.run;
import static io.coxswain.local.node.TestNode.submit;
import static io.coxswain.local.node.TestNode.termination;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.Scripts;
import io.coxswain.local.node.volume.MountFailureEvents;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How plain pods start, end and restart on the local node, seen through a real API server. */
class LocalNodeIT {
  @Test
  void theNodeIsReadyAndUntainted() {
    var registered = CLIENT.nodes().withName(LocalNode.NAME).get();

    assertThat(Readiness.isNodeReady(registered)).isTrue();
    assertThat(registered.getSpec().getTaints()).isEmpty();
  }

  @Test
  void initContainersRunFirstAndShareVolumesWithTheMainOne() {
    submit(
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

    assertThat(termination(pod).getReason()).isEqualTo("Completed");
    assertThat(Readiness.isPodReady(pod)).isFalse();
    assertThat(LISTENER.of("ordered")).containsExactly("prepared");
    assertThat(LISTENER.notices).filteredOn(text -> text.startsWith("Images")).hasSize(1);
  }

  @Test
  void aFailedInitContainerFailsThePodBeforeItsWorkStarts() {
    submit(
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
    submit(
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
    CLIENT.resource(configMap("settings")).create();
    submit(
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

    CLIENT
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName("late")
                .and()
                .addToStringData("word", "sesame")
                .build())
        .create();

    awaitPhase("configured", "Succeeded");
    assertThat(LISTENER.of("configured")).containsExactly("hello configured sesame red red");
  }

  @Test
  void aVolumeThatCannotBeMountedIsNamedOnlyInAnEventUntilItCanBe(@TempDir Path host)
      throws IOException {
    submit(
        "unmounted",
        """
        restartPolicy: Never
        volumes:
          - {name: files, configMap: {name: late-files}}
          - {name: data, hostPath: {path: '%s', type: Directory}}
          - {name: unused, secret: {secretName: absent}}
        containers:
          - {name: main, image: i, command: [cat, /files/COLOUR],
             volumeMounts: [{name: files, mountPath: /files}, {name: data, mountPath: /data}]}
        """
            .formatted(host.resolve("data")));

    Pod waiting = awaitMain("unmounted", status -> status.getState().getWaiting() != null);

    assertThat(main(waiting).getState().getWaiting())
        .extracting("reason", "message")
        .containsExactly("ContainerCreating", null);
    var events =
        CLIENT.v1().events().withField("involvedObject.uid", waiting.getMetadata().getUid());
    assertThat(events.list().getItems())
        .allMatch(event -> event.getType().equals("Warning"))
        .allMatch(event -> event.getReason().equals("FailedMount"))
        .extracting(Event::getMessage)
        .satisfiesExactlyInAnyOrder(
            message -> assertThat(message).contains("\"files\"", "\"late-files\" not found"),
            message -> assertThat(message).contains("\"data\"", host + "/data is missing"));

    CLIENT.resource(configMap("late-files")).create();
    Files.createDirectory(host.resolve("data"));

    awaitPhase("unmounted", "Succeeded");
    assertThat(LISTENER.of("unmounted")).containsExactly("red");
    assertThat(events.list().getItems()).hasSize(2);
  }

  @Test
  void theEventOfAVolumeIsRenewedWhileTheFaultLasts() {
    Pod pod = TestNode.shell("renewed", "Never", "true");
    pod.getMetadata().setUid("renewed");
    MountFailureEvents events = new MountFailureEvents(CLIENT, pod);
    Instant start = Instant.parse("2030-01-01T00:00:00Z");

    for (int seconds : List.of(0, 1, 180, 181)) {
      events.failed("data", "it is missing", start.plusSeconds(seconds));
    }

    assertThat(CLIENT.v1().events().withField("involvedObject.uid", "renewed").list().getItems())
        .singleElement()
        .extracting("count", "firstTimestamp", "lastTimestamp")
        .containsExactly(2, "2030-01-01T00:00:00Z", "2030-01-01T00:03:00Z");
  }

  @Test
  void aFailureCarriesItsCodeAndTheEndOfItsLog() {
    run("failing", "Never", "echo first; echo out of cheese >&2; exit 3");

    assertThat(termination(awaitPhase("failing", "Failed")))
        .extracting("exitCode", "reason", "message")
        .containsExactly(3, "Error", "first\nout of cheese\n");
  }

  @Test
  void aMessageWrittenToTheTerminationLogOutranksTheOutput() {
    submit(
        "explaining",
        """
        restartPolicy: Never
        containers:
          - {name: main, image: i, command: [sh, -c, 'echo noise; printf why > /no/such/place; exit 1'],
             terminationMessagePath: /no/such/place, terminationMessagePolicy: FallbackToLogsOnError}
        """);

    assertThat(termination(awaitPhase("explaining", "Failed")).getMessage()).isEqualTo("why");
  }

  @Test
  void aCommandThatIsAbsentOrUnknownIsAStartError() {
    submit("absent", "{restartPolicy: Never, containers: [{name: main, image: i}]}");
    submit(
        "unknown",
        "{restartPolicy: Never, containers: [{name: main, image: i, command: [no-such-program]}]}");

    var absent = termination(awaitPhase("absent", "Failed"));
    var unknown = termination(awaitPhase("unknown", "Failed"));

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

    assertThat(NODE.kill("default", "killed")).isTrue();

    assertThat(termination(awaitPhase("killed", "Failed")).getExitCode()).isEqualTo(137);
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
}
