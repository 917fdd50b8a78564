package io.coxswain.local.node;

import static io.coxswain.local.node.TestNode.CLIENT;
import static io.coxswain.local.node.TestNode.LISTENER;
import static io.coxswain.local.node.TestNode.await;
import static io.coxswain.local.node.TestNode.awaitPhase;
import static io.coxswain.local.node.TestNode.pod;
import static io.coxswain.local.node.TestNode.shell;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Tests that a replacement pod can always bind its port. The test itself listens on the port, in
 * place of the pod's program.
 */
class PortReuseIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @Test
  void aJobThatRestartsAsAWholeLeavesItsPortInTimeWaitBehind() throws IOException {
    int first = start("whole", "master");
    assertThat(start("whole", "worker")).isEqualTo(first);
    leaveInTimeWait(first, false);
    remove("whole-master-0");
    remove("whole-worker-0");

    int second = start("whole", "worker");

    assertThat(start("whole", "master")).isEqualTo(second);
    try (ServerSocket listener = listen(second, false)) {
      assertThat(listener.getLocalPort()).isNotEqualTo(first);
    }
  }

  @Test
  void aReplicaThatRestartsAloneKeepsItsPortAndDoesNotWaitIfItSetsReuseAddress()
      throws IOException {
    int port = start("reusing", "master");
    start("reusing", "worker");
    leaveInTimeWait(port, true);
    remove("reusing-master-0");

    assertThat(start("reusing", "master")).isEqualTo(port);
    assertThat(LISTENER.notices).noneMatch(text -> text.startsWith("reusing-master-0 waits"));
  }

  /** An open connection blocks the port as one in TIME-WAIT does, and the test can end it. */
  @Test
  void aReplicaThatRestartsAloneWaitsUntilItCanBindItsPort() throws IOException {
    int port = start("alone", "master");
    start("alone", "worker");
    try (Socket client = new Socket();
        Socket accepted = acceptOne(port, false, client)) {
      accepted.setSoLinger(true, 0);
      remove("alone-master-0");

      create("alone", "master");

      String notice = "alone-master-0 waits for port " + port;
      await().until(() -> LISTENER.notices.stream().anyMatch(text -> text.startsWith(notice)));
      assertThat(pod("alone-master-0").get().getStatus().getPhase()).isEqualTo("Pending");
    }
    assertThat(masterPortSeenBy("alone-master-0")).isEqualTo(port);
  }

  private static int start(String job, String role) {
    return masterPortSeenBy(create(job, role));
  }

  private static String create(String job, String role) {
    String name = job + "-" + role + "-0";
    Pod pod = shell(name, "Never", "echo " + job + "-master-0:9999; exec sleep 600");
    pod.getMetadata().setLabels(Map.of(Labels.JOB, job));
    CLIENT.resource(pod).create();
    return name;
  }

  private static int masterPortSeenBy(String name) {
    awaitPhase(name, "Running");
    String log = await().until(pod(name)::getLog, text -> text.endsWith("\n"));
    return Integer.parseInt(log.strip().replace("127.0.0.1:", ""));
  }

  private static void remove(String name) {
    pod(name).delete();
    await().until(() -> pod(name).get() == null);
  }

  /** The side that closes first is the one that goes into TIME-WAIT. */
  private static void leaveInTimeWait(int port, boolean reuseAddress) throws IOException {
    try (Socket client = new Socket()) {
      acceptOne(port, reuseAddress, client).close();
      assertThat(client.getInputStream().read()).isEqualTo(-1);
    }
  }

  private static Socket acceptOne(int port, boolean reuseAddress, Socket client)
      throws IOException {
    try (ServerSocket listener = listen(port, reuseAddress)) {
      client.connect(listener.getLocalSocketAddress());
      return listener.accept();
    }
  }

  private static ServerSocket listen(int port, boolean reuseAddress) throws IOException {
    ServerSocket listener = new ServerSocket();
    listener.setReuseAddress(reuseAddress);
    listener.bind(new InetSocketAddress(LOOPBACK, port));
    return listener;
  }
}
