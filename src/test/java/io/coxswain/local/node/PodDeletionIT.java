package io.coxswain.local.node;

import static io.coxswain.local.node.TestNode.CLIENT;
import static io.coxswain.local.node.TestNode.LISTENER;
import static io.coxswain.local.node.TestNode.await;
import static io.coxswain.local.node.TestNode.awaitPhase;
import static io.coxswain.local.node.TestNode.configMap;
import static io.coxswain.local.node.TestNode.firstLine;
import static io.coxswain.local.node.TestNode.pod;
import static io.coxswain.local.node.TestNode.run;
import static io.coxswain.local.node.TestNode.runOwnedBy;
import static io.coxswain.local.node.TestNode.shell;
import static io.coxswain.local.node.TestNode.termination;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.Scripts;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** How the local node stops a pod that is deleted, whose owner is, or that is past its deadline. */
class PodDeletionIT {
  @Test
  void deletionSendsSigtermAndThenRemovesThePod() {
    run("polite", "Always", "trap 'echo goodbye; exit 0' TERM; echo ready; sleep 600 & wait");
    firstLine("polite");

    pod("polite").delete();

    await().until(() -> pod("polite").get() == null);
    assertThat(LISTENER.of("polite")).containsExactly("ready", "goodbye");
  }

  @Test
  void aContainerThatIgnoresSigtermIsKilledAfterTheGracePeriod() {
    Pod kept = shell("stubborn", "Never", "trap '' TERM; echo ready; sleep 600");
    kept.addFinalizer("coxswain.io/test");
    CLIENT.resource(kept).create();
    firstLine("stubborn");
    Instant asked = Instant.now();

    pod("stubborn").withGracePeriod(1).delete();

    assertThat(termination(awaitPhase("stubborn", "Failed")).getExitCode()).isEqualTo(137);
    assertThat(Instant.now()).isAfter(asked.plusSeconds(1));
  }

  @Test
  void aDeadlineThatIsPatchedInFailsThePodWhateverItsExitCodeAndKeepsItsLog() {
    run("overdue", "Always", "trap 'echo goodbye; exit 0' TERM; echo ready; sleep 600 & wait");
    firstLine("overdue");

    setDeadline("overdue", 1);

    Pod pod = awaitPhase("overdue", "Failed");
    assertThat(pod.getStatus().getReason()).isEqualTo("DeadlineExceeded");
    assertThat(termination(pod).getExitCode()).isZero();
    assertThat(pod("overdue").getLog()).isEqualTo("ready\ngoodbye\n");
  }

  @Test
  void aDeadlineLeavesAloneAPodThatHasTimeLeftOrHasEnded() {
    run("in-time", "Never", "exec sleep 600");
    run("done", "Never", "true");
    run("late", "Never", "exec sleep 600");
    awaitPhase("done", "Succeeded");
    awaitPhase("in-time", "Running");
    awaitPhase("late", "Running");

    setDeadline("in-time", 600);
    setDeadline("done", 1);
    setDeadline("late", 2);

    // The node sees the three changes in order, so it has dealt with the others by now.
    awaitPhase("late", "Failed");
    assertThat(pod("in-time").get().getStatus().getPhase()).isEqualTo("Running");
    assertThat(pod("done").get().getStatus())
        .extracting("phase", "reason")
        .containsExactly("Succeeded", null);
    pod("in-time").delete();
  }

  private static void setDeadline(String name, int seconds) {
    String patch = "{\"spec\": {\"activeDeadlineSeconds\": %d}}".formatted(seconds);
    pod(name).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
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
    ConfigMap owner = CLIENT.resource(configMap("owner")).create();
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
    CLIENT.resource(service).create();
    runOwnedBy(owner, "owned");

    CLIENT.resource(owner).delete();

    await().until(() -> pod("owned").get() == null && CLIENT.resource(service).get() == null);
  }

  @Test
  void foregroundAndOrphaningDeletionsComplete() {
    ConfigMap foreground = CLIENT.resource(configMap("foreground")).create();
    ConfigMap orphaning = CLIENT.resource(configMap("orphaning")).create();
    runOwnedBy(foreground, "taken");
    runOwnedBy(orphaning, "spared");

    CLIENT.resource(foreground).withPropagationPolicy(DeletionPropagation.FOREGROUND).delete();
    CLIENT.resource(orphaning).withPropagationPolicy(DeletionPropagation.ORPHAN).delete();

    await().until(() -> CLIENT.resource(foreground).get() == null);
    await().until(() -> CLIENT.resource(orphaning).get() == null);
    assertThat(pod("taken").get()).isNull();
    assertThat(pod("spared").get().getMetadata().getOwnerReferences()).isEmpty();
  }
}
