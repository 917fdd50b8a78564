package io.coxswain.framework.trainingjob;

import static io.coxswain.framework.trainingjob.TrainingJobs.manifest;
import static io.coxswain.framework.trainingjob.TrainingJobs.read;
import static io.coxswain.framework.trainingjob.TrainingJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.resources.PodManifest;
import io.coxswain.text.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests which pods a TrainingJob's manifest gives, and which manifests are refused. */
class TrainingJobFrameworkTest {

  @ParameterizedTest(name = "{0}: {1} has {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                    | master  | /metadata/labels/paddle-job-master  | j
          ``                    | pserver | /metadata/labels/paddle-job-pserver | j
          ``                    | trainer | /metadata/labels/paddle-job         | j
          ``                    | trainer | /metadata/labels/training.kubeflow.org~1job-name | j
          ``                    | master  | /spec/restartPolicy    | Always
          ``                    | pserver | /spec/restartPolicy    | Always
          ``                    | trainer | /spec/restartPolicy    | Never
          ``                    | master  | ~/command              | [paddle_k8s, start_master]
          ``                    | pserver | ~/command              | [paddle_k8s, start_new_pserver]
          ``                    | trainer | ~/command              | [paddle_k8s, start_new_trainer]
          fault_tolerant: false | pserver | ~/command              | [paddle_k8s, start_pserver]
          fault_tolerant: false | trainer | ~/command              | [paddle_k8s, start_trainer, v2]
          ``                    | trainer | ~/image                | paddlepaddle/paddlecloud-job
          image: mine           | master  | ~/image                | mine
          ``                    | trainer | ~/imagePullPolicy      | Always
          ``                    | pserver | ~/imagePullPolicy      |
          ``                    | master  | ~/env                  |
          ``                    | master  | ~/ports/1              | {name: etcd-port, containerPort: 2379}
          ``                    | master  | ~/resources/requests   | {cpu: '1', memory: 500Mi}
          ``                    | master  | /spec/containers/1/env/15/name | POD_IP
          port: 0               | pserver | ~/ports/1              | {name: jobport-7165, containerPort: 7165}
          port: 0               | pserver | ~/ports/2              |
          port: 9, ports_num: 2 | trainer | ~/ports/2              | {name: jobport-11, containerPort: 11}
          host_network: true    | master  | /spec/hostNetwork      | true
          hostNetwork: true     | trainer | /spec/hostNetwork      | true
          schedulerName: s      | pserver | /spec/schedulerName    | s
          volumes: [{name: v}]          | pserver | /spec/volumes          | [{name: v}]
          VolumeMounts: [{name: v}]     | pserver | ~/volumeMounts         | [{name: v}]
          volumeMounts: [{name: v}]     | trainer | ~/volumeMounts         | [{name: v}]
          imagePullSecrets: [{name: s}] | master  | /spec/imagePullSecrets | [{name: s}]
          master: {resources: {limits: {cpu: 3}}}    | master | ~/resources | {limits: {cpu: 3}}
          master: {etcd-endpoint: 'http://e:1,f:2'}  | master | /spec/containers/1/command/4 | '--endpoints=e:1,f:2'
          trainer: {etcd-endpoint: 'e:1'}            | master | /spec/containers/1/command/1 | gateway
          trainer: {resources: {limits: {alpha.kubernetes.io/nvidia-gpu: 2}}} | trainer | ~/resources | {limits: {nvidia.com/gpu: 2}}
          """)
  void podsFollowTheSpec(String spec, String role, String path, String expected) {
    JsonNode found =
        pod(read(manifest(spec)), role).at(path.replaceFirst("^~", "/spec/containers/0"));

    assertThat(found).isEqualTo(expected == null ? Json.MAPPER.missingNode() : yaml(expected));
  }

  @Test
  void variablesComeInTheOrderOfTheContractAndDoNotFollowScaling() {
    ObjectNode manifest = manifest("passes: 5, ports_num: 3, trainer: {max-instance: 6}");
    manifest.set("status", yaml("coxswain: {scale: {replicas: 4}}"));

    assertThat(pod(read(manifest), "trainer").at("/spec/containers/0/env"))
        .map(each -> Json.text(each, "name") + "=" + valueOf(each))
        .containsExactly(
            "PADDLE_JOB_NAME=j",
            "TRAINERS=2",
            "PSERVERS=1",
            "ENTRY=python train.py",
            "TOPOLOGY=python train.py",
            "TRAINER_PACKAGE=/work",
            "PADDLE_INIT_PORT=7164",
            "PADDLE_INIT_TRAINER_COUNT=1",
            "PADDLE_INIT_PORTS_NUM=3",
            "PADDLE_INIT_PORTS_NUM_FOR_SPARSE=1",
            "PADDLE_INIT_NUM_GRADIENT_SERVERS=2",
            "PADDLE_INIT_NUM_PASSES=5",
            "PADDLE_INIT_USE_GPU=0",
            "LD_LIBRARY_PATH=/usr/local/cuda/lib64",
            "NAMESPACE=metadata.namespace",
            "POD_IP=status.podIP");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          requests: {cpu: 2100m}, limits: {cpu: 8}         | 3 | 0
          limits: {cpu: 4}                                 | 4 | 0
          requests: {cpu: 9}, limits: {nvidia.com/gpu: 2}  | 2 | 1
          """)
  void aTrainerRunsAThreadForEachGpuOrElseEachCore(String resources, String threads, String gpu) {
    JsonNode env =
        pod(read(manifest("trainer: {resources: {" + resources + "}}")), "trainer")
            .at("/spec/containers/0/env");

    assertThat(valueOf(env.get(7))).isEqualTo(threads);
    assertThat(valueOf(env.get(12))).isEqualTo(gpu);
  }

  @Test
  void theAdministratorChoosesImagesAndPullPolicy() {
    Job job = read(manifest(""), new TrainingJobFramework.Images("paddle", "etcd", "Never"));

    assertThat(pod(job, "master").at("/spec/containers"))
        .map(each -> Json.text(each, "image") + " " + Json.text(each, "imagePullPolicy"))
        .containsExactly("paddle Never", "etcd Never");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          fault_tolerant: false, trainer: {max-instance: 6} | spec.fault_tolerant: it is false
          trainer: {min-instance: 0}          | spec.trainer.min-instance: 0 is too small
          trainer: {max-instance: 1}          | spec.trainer.max-instance: 1 is less than
          trainer: {max-instance: 2147483647} | spec.trainer.max-instance: the job could have 2147483649
          pserver: {min-instance: 10000}      | spec.pserver.min-instance: the job could have 10003
          pserver: {min-instance: -1}         | spec.pserver.min-instance: -1 is too small
          pserver: null                       | spec.pserver.min-instance: 0 is too small
          port: 65535                         | spec.port: 2 ports from 65535
          port: -1                            | spec.port: -1 is too small
          ports_num: 2147483647               | spec.ports_num: with ports_num_for_sparse
          passes: -2                          | spec.passes: -2 is too small
          trainer: {min-instance: many}       | spec.trainer.min-instance: the value has the wrong type
          master: {etcd-endpoint: 'e:1 --x'}  | spec.master.etcd-endpoint: "e:1 --x" is not
          """)
  void aJobThatCannotRunIsRefusedByField(String spec, String problem) {
    assertThat(read(manifest(spec)).spec().problems().get(0).toString()).startsWith(problem);
  }

  @Test
  void aNameMustLeaveRoomForTheLastTrainer() {
    ObjectNode manifest = manifest("trainer: {max-instance: 11}");
    manifest.withObjectProperty("metadata").put("name", "n".repeat(53));

    assertThat(read(manifest).spec().problems()).singleElement().asString().contains("1 character");
  }

  @Test
  void fieldsWithNoEffectAreTolerated() {
    Job job = read(manifest("mountPath: /m, trainer: {passes: 50, replicaSpec: {kind: Job}}"));

    assertThat(job.isValid()).isTrue();
    assertThat(job.spec().warnings())
        .map(SpecWarning::message)
        .containsExactly("spec.trainer.passes is ignored; use spec.passes");
  }

  @ParameterizedTest
  @CsvSource({"0, 2", "1, 2", "4, 4", "9, 6"})
  void theChosenSizeCountsWithinTheBounds(int chosen, int trainers) {
    ObjectNode manifest = manifest("trainer: {max-instance: 6}");
    manifest.set("status", yaml("coxswain: {scale: {replicas: " + chosen + "}}"));

    assertThat(read(manifest).workload().role("trainer").orElseThrow().replicas())
        .isEqualTo(trainers);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          trainer: {max-instance: 6}                         | 18 | Running
          fault_tolerant: false                              |    | Running
          runPolicy: {backoffLimit: 0, cleanPodPolicy: None} | 0  | None
          """)
  void theRunPolicyHasItsOwnDefaults(String spec, Integer backoffLimit, String cleanPodPolicy) {
    Job job = read(manifest(spec));

    assertThat(job.runPolicy().backoffLimit()).isEqualTo(backoffLimit);
    assertThat(job.runPolicy().cleanPodPolicy()).hasToString(cleanPodPolicy);
  }

  private static JsonNode pod(Job job, String role) {
    assertThat(job.spec().problems()).isEmpty();
    return PodManifest.of(
        job, RecoveryStatus.EMPTY, job.workload().role(role).orElseThrow(), new Replica(role, 0));
  }

  private static String valueOf(JsonNode variable) {
    return Json.text(variable, "value")
        + Json.text(variable.at("/valueFrom/fieldRef"), "fieldPath");
  }
}
