package io.coxswain.framework.kubeflow;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.mpiJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Labels;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class MpiJobFrameworkTest {
  @Test
  void podsHaveTheLabelsThatKueueReads() {
    JobScenario job = mpiJob(2).submit();

    assertThat(job.manifest("worker-1").at("/metadata/labels"))
        .isEqualTo(
            json(
                "{'training.kubeflow.org/operator-name': 'mpi-operator',"
                    + " 'training.kubeflow.org/job-name': 'j', 'training.kubeflow.org/job-role':"
                    + " 'worker', 'training.kubeflow.org/replica-index': '1'}"));
    JsonNode launcher = job.manifest("launcher-0").at("/metadata/labels");
    assertThat(Json.text(launcher, Labels.JOB_ROLE)).isEqualTo("launcher");
    assertThat(launcher.propertyNames()).doesNotContain(Labels.INDEX, Labels.ROLE);
    assertThat(job.manifest("launcher-0").at("/spec/hostname").asString()).isEqualTo("j-launcher");
    assertThat(job.names(ChildKind.SERVICE)).containsExactly("j");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OpenMPI | ' slots=4' | OMPI_MCA_orte_set_default_slots=4
          OpenMPI | ' slots=4' | PRTE_MCA_prte_default_hostfile=/etc/mpi/hostfile
          intel   | ':4'       | I_MPI_PERHOST=4
          MPICH   | ':4'       | HYDRA_HOST_FILE=/etc/mpi/hostfile
          """)
  void eachImplementationHasItsHostfileAndVariables(
      String implementation, String slots, String variable) {
    JobScenario job =
        mpiJob(2)
            .spec("mpiImplementation", "'" + implementation + "'")
            .spec("slotsPerWorker", 4)
            .clusterDomain("x.org")
            .submit();

    assertThat(file(job, "hostfile"))
        .isEqualTo(
            "j-worker-0.j.ml.svc.x.org" + slots + "\nj-worker-1.j.ml.svc.x.org" + slots + "\n");
    assertThat(job.variables("launcher-0"))
        .startsWith("K_MPI_JOB_ROLE=launcher")
        .contains(variable, "NVIDIA_VISIBLE_DEVICES=");
    assertThat(job.variables("worker-0"))
        .containsExactly("K_MPI_JOB_ROLE=worker", "COXSWAIN_ATTEMPT=0");
    assertThat(job.manifest("worker-0").at("/spec/dnsConfig/searches"))
        .isEqualTo(json("['j.ml.svc.x.org']"));
  }

  @Test
  void aLauncherThatIsAWorkerComesFirstAndKeepsItsGpus() {
    JobScenario job =
        mpiJob(2)
            .spec("runLauncherAsWorker", true)
            .start()
            .edit(it -> it.role("Worker", "replicas", 1));

    assertThat(file(job, "hostfile"))
        .isEqualTo("j-launcher.j.ml.svc slots=1\nj-worker-0.j.ml.svc slots=1\n");
    assertThat(job.pods()).containsExactly("launcher-0", "worker-0");
    assertThat(job.pods())
        .map(pod -> Json.text(job.manifest(pod).at("/metadata/labels"), Labels.INDEX))
        .containsExactly("0", "1");
    assertThat(job.variables("launcher-0")).noneMatch(variable -> variable.startsWith("NVIDIA"));
  }

  @Test
  void theDiscoveryScriptFollowsTheWorkersThatRun() {
    JobScenario job =
        mpiJob(3).pod("Launcher", "containers/0/args", "['/etc/mpi/discover_hosts.sh']").submit();
    assertThat(file(job, "discover_hosts.sh")).isEqualTo("#!/bin/sh\n");

    job.spareNodes(5).runAll().delete("worker-0").nodeDown("worker-2");

    assertThat(file(job, "discover_hosts.sh")).isEqualTo("#!/bin/sh\necho j-worker-1.j.ml.svc\n");
  }

  @Test
  void onlyRootsKeyIsPrivateAndNoPlanHoldsIt() {
    JobScenario root = mpiJob(1).submit();
    JobScenario user = mpiJob(1).spec("sshAuthMountPath", "'/home/u/.ssh'").submit();

    assertThat(root.manifest("worker-0").at("/spec/volumes/0/secret/defaultMode").asInt())
        .isEqualTo(0600);
    assertThat(user.manifest("worker-0").at("/spec/volumes/0/secret").has("defaultMode")).isFalse();
    assertThat(
            user.manifest("launcher-0")
                .at("/spec/containers/0/volumeMounts")
                .findValuesAsString("mountPath"))
        .containsExactly("/home/u/.ssh", "/etc/mpi");
    assertThat(root.manifest(ChildKind.SSH_KEY, "j-ssh").propertyNames())
        .doesNotContain("data", "stringData");
  }

  @Test
  void onlyAWorkerWithNoProgramIsGivenSshd() {
    assertThat(mpiJob(1).submit().manifest("worker-0").at("/spec/containers/0/command"))
        .isEqualTo(json("['/usr/sbin/sshd', '-De']"));
    assertThat(
            mpiJob(1)
                .pod("Worker", "containers/0/args", "['serve']")
                .submit()
                .manifest("worker-0")
                .at("/spec/containers/0")
                .has("command"))
        .isFalse();
  }

  @Test
  void theLauncherWaitsInItsOwnImageAndTriesTheWorkersPort() {
    JsonNode pod =
        mpiJob(1)
            .pod("Worker", "containers/0/command", "['/usr/sbin/sshd', '-De', '-p', '2200']")
            .pod("Launcher", "containers/0/securityContext", "{'runAsUser': 1000}")
            .submit()
            .manifest("launcher-0");

    JsonNode wait = pod.at("/spec/initContainers/0");
    assertThat(List.of("image", "securityContext", "volumeMounts"))
        .allSatisfy(
            field -> assertThat(wait.get(field)).isEqualTo(pod.at("/spec/containers/0/" + field)));
    assertThat(wait.path("command").valueStream().map(JsonNode::asString))
        .endsWith("/etc/mpi", "all", "j-launcher.j.ml.svc", "2200");
  }

  @Test
  void aLauncherMayHaveAWaitOfItsOwnUnderTheSameName() {
    JobScenario job =
        mpiJob(1)
            .pod("Launcher", "initContainers", "[{'name': 'wait-for-workers', 'image': 'own'}]")
            .submit();

    assertThat(job.manifest("launcher-0").at("/spec/initContainers").valueStream())
        .map(each -> Json.text(each, "name"))
        .containsExactly("wait-for-workers", "coxswain-wait-for-workers");
  }

  @Test
  void theWarningSaysThatATemplatesSchedulerIsReplaced() {
    SampleJob job = mpiJob(1).pod("Worker", "schedulerName", "'other'").gangScheduler("volcano");

    assertThat(job.read().spec().warnings())
        .singleElement()
        .asString()
        .contains("gives way to volcano");
  }

  @Test
  void aPodGroupGrowsToIncludeALauncherThatWaits() {
    JobScenario job =
        mpiJob(2)
            .spec("launcherCreationPolicy", "'WaitForWorkersReady'")
            .pod("Worker", "priorityClassName", "'low'")
            .pod("Worker", "schedulerName", "'other'")
            .pod(
                "Worker",
                "containers/0/resources",
                "{'requests': {'cpu': 1}, 'limits': {'cpu': 4, 'nvidia.com/gpu': 8}}")
            .set("/metadata/annotations", "{'scheduling.volcano.sh/queue-name': 'research'}")
            .gangScheduler("volcano")
            .submit()
            .groupPhase("Inqueue");
    assertThat(job.manifest(ChildKind.VOLCANO_GROUP, "j").path("spec"))
        .isEqualTo(
            json(
                "{'minMember': 2, 'minResources': {'cpu': '2', 'nvidia.com/gpu': '16'}, 'queue':"
                    + " 'research', 'priorityClassName': 'low'}"));
    assertThat(job.manifest("worker-0").at("/spec/schedulerName").asString()).isEqualTo("volcano");
    assertThat(job.cause()).isEqualTo("Launcher starts once Worker is Ready");

    job.runAll();

    assertThat(job.pods()).contains("launcher-0");
    assertThat(job.manifest(ChildKind.VOLCANO_GROUP, "j").at("/spec/minMember").asInt())
        .isEqualTo(3);
  }

  @Test
  void noPodMountsTheHostfileOfAnEarlierJob() {
    JsonNode old = mpiJob(9).submit().manifest(ChildKind.CONFIG_MAP, "j-config");

    JobScenario job = new JobScenario(mpiJob(1)).appear(ChildKind.CONFIG_MAP, old, "earlier-job");
    assertThat(job.pods()).isEmpty();
    assertThat(job.reason()).isEqualTo(ReasonCode.NAME_TAKEN);

    assertThat(job.vanish(ChildKind.CONFIG_MAP, "j-config").pods()).hasSize(2);
  }

  @Test
  void aJobThatPassesItsDeadlineEndsWithTheConditionsOfMpiOperator() {
    JobScenario job = mpiJob(1).runPolicy("activeDeadlineSeconds", 60).submit().after("61s");

    assertThat(job.conditions()).isEqualTo("Created Running=False Failed");
    assertThat(job.storedStatus().at("/conditions/2/reason").asString())
        .isEqualTo("DeadlineExceeded");
  }

  @ParameterizedTest
  @CsvSource({
    "kubeflow.org/mpi-operator, false",
    "kubeflow.org/training-operator, true",
    "example.com/other, true"
  })
  void anyOtherManagerKeepsTheOperatorAway(String manager, boolean unmanaged) {
    assertThat(mpiJob(1).runPolicy("managedBy", "'" + manager + "'").read().isUnmanaged())
        .isEqualTo(unmanaged);
  }

  static Stream<Arguments> invalidJobs() {
    return Stream.of(
        Arguments.of(job("MPIJob").roles("Worker=1"), "Launcher: the job has 0 launchers"),
        Arguments.of(job("MPIJob").roles("Launcher=2"), "Launcher: the job has 2 launchers"),
        Arguments.of(
            mpiJob(1).role("Worker", "replicas", "null"),
            "Worker.replicas: the role has no replicas"),
        Arguments.of(
            mpiJob(1).role("Launcher", "restartPolicy", "'Always'"),
            "Launcher.restartPolicy: Always"),
        Arguments.of(mpiJob(1).pod("Worker", "containers", "[]"), "the template has no container"),
        Arguments.of(mpiJob(1).spec("mpiImplementation", "'Cray'"), "use OpenMPI, Intel or MPICH"),
        Arguments.of(mpiJob(1).spec("slotsPerWorker", -1), "spec.slotsPerWorker: -1 is too small"),
        Arguments.of(mpiJob(1).setting("start-order", "Launcher,Worker"), "remove the annotation"),
        Arguments.of(mpiJob(9999).set("/metadata/name", "'" + "a".repeat(40) + "'"), "1 MiB"));
  }

  @ParameterizedTest
  @MethodSource("invalidJobs")
  void aJobThatCannotRunIsRefused(SampleJob job, String words) {
    assertThat(job.read().spec().problems()).singleElement().asString().contains(words);
  }

  private static String file(JobScenario job, String name) {
    return Json.text(job.manifest(ChildKind.CONFIG_MAP, "j-config").path("data"), name);
  }
}
