package io.coxswain.framework.trainingjob;

import static io.coxswain.framework.trainingjob.TrainingJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.ObservedLogs;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.observed.ReferenceLookup;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs a TrainingJob through the planner, with its status stored as JSON between passes. */
class TrainingJobLifecycleTest {
  private static final String ELASTIC = "trainer: {max-instance: 6}";

  private final Map<String, ObservedPod> pods = new TreeMap<>();
  private final Set<String> slowToTerminate = new HashSet<>();
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private ObjectNode manifest;

  @Test
  void rolesStartInOrderAndAllButEndedTrainersAreReleased() {
    submit("");
    assertThat(pods).containsOnlyKeys("j-master-0");
    run("master-0");
    assertThat(pods).containsOnlyKeys("j-master-0", "j-pserver-0");
    run("pserver-0", "trainer-0");
    assertThat(phase()).isEqualTo("creating");
    assertThat(status().at("/replica_statuses/2"))
        .isEqualTo(
            yaml(
                "{training_resource_type: trainer, state: starting,"
                    + " resource_states: {running: 1, starting: 1}}"));
    run("trainer-1");
    exit(0, "trainer-1");
    assertThat(phase()).isEqualTo("running");
    exit(0, "trainer-0");

    assertThat(phase()).isEqualTo("succeeded");
    assertThat(pods).containsOnlyKeys("j-trainer-0", "j-trainer-1");
  }

  @Test
  void withoutFaultToleranceOneFailedTrainerFailsTheJob() {
    start("fault_tolerant: false");
    exit(1, "trainer-1");

    assertThat(phase()).isEqualTo("failed");
    assertThat(Json.text(status(), "reason")).contains("j-trainer-1 on node n", "exit code 1");
    assertThat(pods).containsOnlyKeys("j-trainer-1");
  }

  @Test
  void failedTrainersAreReplacedThreeTimesEach() {
    start("");
    for (int failure = 0; failure < 6; failure++) {
      exit(1, "trainer-0");
      assertThat(phase()).isEqualTo("running");
      run("trainer-0");
    }
    exit(1, "trainer-0");

    assertThat(phase()).isEqualTo("failed");
  }

  @Test
  void aTrainerThatFailsAfterAnotherSucceededDoesNotKeepTheJobAlive() {
    start("");
    exit(0, "trainer-0");
    exit(1, "trainer-1");

    assertThat(phase()).isEqualTo("succeeded");
  }

  @Test
  void theMasterAndPserversNeverFailTheJob() {
    start("runPolicy: {backoffLimit: 0}");
    exit(1, "master-0", "pserver-0");
    run("master-0", "pserver-0");

    assertThat(phase()).isEqualTo("running");
    assertThat(job().status().recovery().retries()).isZero();
  }

  @Test
  void theJobIsScalingUntilItHasItsNewSize() {
    start(ELASTIC);
    resize(4);
    run("trainer-2");
    assertThat(phase()).isEqualTo("scaling");
    assertThat(status().at("/scale_records/ScaleRecords/0/status").asString()).isEqualTo("Unknown");
    run("trainer-3");

    assertThat(phase()).isEqualTo("running");
    assertThat(status().at("/scale_records/ScaleRecords"))
        .isEqualTo(
            yaml(
                "[{scaleTimestamp: '2026-01-01T00:00:00Z', additional: 2, status: 'True',"
                    + " reason: why}]"));
  }

  @Test
  void aShrinkIsNeverAFailureNorASuccess() {
    start(ELASTIC + ", runPolicy: {backoffLimit: 0}");
    resize(4);
    run("trainer-2", "trainer-3");
    slowToTerminate.addAll(List.of("j-trainer-2", "j-trainer-3"));
    resize(2);
    assertThat(phase()).isEqualTo("scaling");
    exit(143, "trainer-2");
    exit(0, "trainer-3");
    finishTerminating();

    assertThat(phase()).isEqualTo("running");
    assertThat(pods).hasSize(4);
    assertThat(job().status().recovery().restarts()).isZero();
    resize(4);
    assertThat(pods).hasSize(6);
  }

  @Test
  void noTrainerStartsWhileItWouldSeeTooManyFailedOnes() {
    start(ELASTIC);
    resize(4);
    run("trainer-2", "trainer-3");
    slowToTerminate.addAll(List.of("j-trainer-1", "j-trainer-2", "j-trainer-3"));
    exit(1, "trainer-0", "trainer-1", "trainer-2", "trainer-3");
    assertThat(pods).doesNotContainKey("j-trainer-0");
    assertThat(Json.text(status(), "reason")).contains("Waiting for 3 old trainer pods to go");

    slowToTerminate.remove("j-trainer-3");
    settle();

    assertThat(pods).containsKeys("j-trainer-0", "j-trainer-3");
  }

  @Test
  void scaleRecordsAreBounded() {
    start(ELASTIC);
    for (int change = 0; change < 12; change++) {
      resize(3 + change % 2);
    }

    assertThat(status().at("/scale_records/ScaleRecords")).hasSize(10);
  }

  @Test
  void aSuspendedJobResumesAtItsMinimumSize() {
    start(ELASTIC);
    resize(5);
    edit("runPolicy: {suspend: true}");
    assertThat(pods).isEmpty();
    assertThat(phase()).isEmpty();
    edit("runPolicy: {suspend: false}");
    assertThat(phase()).isEqualTo("creating");
    run("master-0", "pserver-0");

    assertThat(pods).hasSize(4);
  }

  @Test
  void aBadEditLeavesAGrownJobAlone() {
    start(ELASTIC);
    resize(3);
    run("trainer-2");
    edit("trainer: {max-instance: 1}");

    assertThat(phase()).isEqualTo("running");
    assertThat(Json.text(status(), "reason")).contains("max-instance");
    assertThat(pods).hasSize(5);
  }

  @Test
  void anInvalidJobFailsWithNoPods() {
    submit(ELASTIC + ", fault_tolerant: false");

    assertThat(phase()).isEqualTo("failed");
    assertThat(Json.text(status(), "reason")).contains("fault_tolerant");
    assertThat(pods).isEmpty();
  }

  private void submit(String spec) {
    manifest = TrainingJobs.manifest(spec);
    settle();
  }

  private void start(String spec) {
    submit(spec);
    job().workload().replicas().forEach(replica -> run(replica.toString()));
    assertThat(phase()).isEqualTo("running");
  }

  private void edit(String spec) {
    TrainingJobs.merge(manifest.withObjectProperty("spec"), yaml(spec));
    settle();
  }

  private void resize(int to) {
    int from = job().workload().role("trainer").orElseThrow().replicas();
    ScaleStatus scale =
        job()
            .status()
            .recovery()
            .scaleOrUnset()
            .after(new ScaleStatus.Change(Instant.parse("2026-01-01T00:00:00Z"), from, to, "why"));
    manifest.withObject("/status/coxswain").set("scale", Json.MAPPER.valueToTree(scale));
    settle();
  }

  private void finishTerminating() {
    slowToTerminate.clear();
    settle();
  }

  private void run(String... replicas) {
    for (String replica : replicas) {
      report(replica, Phase.RUNNING, null);
      settle();
    }
  }

  private void exit(int code, String... replicas) {
    for (String replica : replicas) {
      report(
          replica,
          code == 0 ? Phase.SUCCEEDED : Phase.FAILED,
          new PodState.Termination(code, "", "", now, now));
    }
    settle();
  }

  private void report(String replica, Phase phase, PodState.Termination end) {
    ObservedPod pod = pods.get("j-" + replica);
    PodState.Container main =
        new PodState.Container(pod.replica().role(), 0, null, end == null, now, end, null);
    PodState state = new PodState(phase, end == null, null, null, null, List.of(), List.of(main));
    put(pod.replica(), pod.incarnation(), pod.restartPolicy(), state);
  }

  /** Plans, with ten minutes between passes, until a pass changes nothing. */
  private void settle() {
    Map<String, LogDiagnosis> diagnoses = new HashMap<>();
    for (int pass = 0; pass < 10; pass++) {
      now = now.plusSeconds(600);
      Job job = job();
      Map<String, ObservedPod> before = Map.copyOf(pods);
      ObservedLogs logs = new ObservedLogs(Map.of(), Map.copyOf(diagnoses), null);
      ObservedState observed =
          new ObservedState(
              List.copyOf(pods.values()),
              NodeHealth.UNKNOWN,
              Map.of(),
              logs,
              null,
              ReferenceLookup.NONE);
      Plan plan = Planner.plan(job, observed, now);
      manifest.set("status", Json.parse(Json.write(plan.status())));
      plan.actions().forEach(this::carryOut);
      plan.logsToRead()
          .failures()
          .forEach(log -> diagnoses.put(log.key(), LogDiagnosis.unreadable(now)));
      if (!plan.deferred() && plan.status().equals(job.status()) && before.equals(pods)) {
        return;
      }
    }
    throw new AssertionError("the job never comes to rest: " + status());
  }

  private void carryOut(ChildAction action) {
    if (action instanceof ChildAction.Create create) {
      JsonNode pod = create.manifest().get();
      JsonNode labels = pod.at("/metadata/labels");
      assertThat(Json.text(pod, "kind")).isEqualTo("Pod");
      put(
          new Replica(Json.text(labels, Labels.ROLE), labels.path(Labels.INDEX).asInt()),
          PodIncarnation.parse(Json.text(pod.at("/metadata/annotations"), Labels.INCARNATION)),
          Choices.choose(pod.at("/spec/restartPolicy").asString(), RestartPolicy.IN_MANIFESTS),
          PodState.NEW);
    } else if (!slowToTerminate.contains(action.name())) {
      pods.remove(action.name());
    }
  }

  private void put(
      Replica replica, PodIncarnation incarnation, RestartPolicy policy, PodState state) {
    String name = "j-" + replica;
    pods.put(
        name,
        new ObservedPod(
            name,
            name + incarnation,
            "u",
            replica,
            incarnation,
            now,
            "n",
            policy,
            false,
            false,
            state,
            null,
            false,
            null));
  }

  private Job job() {
    return TrainingJobs.read(manifest);
  }

  private JsonNode status() {
    return manifest.path("status");
  }

  private String phase() {
    return Json.text(status(), "phase");
  }
}
