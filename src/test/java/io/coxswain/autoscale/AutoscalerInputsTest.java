package io.coxswain.autoscale;

import static io.coxswain.framework.trainingjob.TrainingJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.trainingjob.TrainingJobs;
import io.coxswain.model.Replica;
import io.coxswain.model.template.ComputeResources;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Tests how nodes, pods and jobs are read into the autoscaler's input. */
class AutoscalerInputsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          True    | {}                                     | true
          Unknown | {}                                     | false
          True    | {unschedulable: true}                  | false
          True    | {taints: [{effect: NoSchedule}]}       | false
          True    | {taints: [{effect: PreferNoSchedule}]} | true
          """)
  void onlyNodesThatTakePodsAreCapacity(String ready, String spec, boolean counts) {
    String node = "{spec: %s, status: {conditions: [{type: Ready, status: '%s'}]}}";

    assertThat(SchedulableNode.of(yaml(node.formatted(spec, ready))).isPresent()).isEqualTo(counts);
  }

  /** {@code @2} stands for resources that request two cores. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers: [{@1}, {@2}]                                                | 3000
          containers: [{resources: {limits: {cpu: 250m}}}]                        | 250
          containers: [{@1}], initContainers: [{@4}, {@2}]                        | 4000
          containers: [{@3}], initContainers: [{@2, restartPolicy: Always}]       | 5000
          containers: [{@1}], initContainers: [{@2, restartPolicy: Always}, {@4}] | 6000
          containers: [{@1}], overhead: {cpu: 100m}                               | 1100
          containers: [{@1}], @8                                                  | 8000
          """)
  void aPodCostsWhatTheSchedulerSetsAside(String spec, long millicores) {
    String written = spec.replaceAll("@(\\d)", "resources: {requests: {cpu: $1}}");

    assertThat(PodRequests.of(yaml("{" + written + "}")).resources())
        .isEqualTo(new ComputeResources(millicores, 0, 0, 1));
  }

  @Test
  void aPodIsReadIntoASlimRecordUntilItEnds() {
    String pod =
        """
        metadata:
          creationTimestamp: '2026-01-01T00:00:00Z'
          ownerReferences: [{uid: other}, {uid: u, controller: true}]
          labels:
            training.kubeflow.org/replica-type: trainer
            training.kubeflow.org/replica-index: '3'
        spec:
          hostNetwork: true
          containers:
            - ports: [{containerPort: 7164}]
              resources: {requests: {memory: 1Ki}, limits: {memory: 2Ki, nvidia.com/gpu: '2'}}
        status: {phase: %s, conditions: [{type: PodScheduled, reason: Unschedulable}]}
        """;

    assertThat(ActivePod.of(yaml(pod.formatted("Pending"))))
        .contains(
            new ActivePod(
                "u",
                new Replica("trainer", 3),
                new PodRequests(new ComputeResources(0, 1024, 2, 1), Set.of(7164)),
                Instant.parse("2026-01-01T00:00:00Z"),
                "",
                ActivePod.Stage.UNSCHEDULABLE));
    assertThat(ActivePod.of(yaml(pod.formatted("Failed")))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          passes: 1                  | attempt: {underWay: true}                            | true
          passes: 1                  | attempt: {}                                          | false
          passes: 1                  | scale: {replicas: 4}                                 | true
          passes: 1                  | attempt: {underWay: true, succeeded: {trainer: '1'}} | false
          passes: -1                 | attempt: {underWay: true}                            | false
          runPolicy: {suspend: true} | attempt: {underWay: true}                            | false
          """)
  void aJobIsResizedOnlyWhileItTrains(String spec, String recovery, boolean resizable) {
    ObjectNode manifest = TrainingJobs.manifest("trainer: {max-instance: 6}, " + spec);
    manifest.set("status", yaml("coxswain: {" + recovery + "}"));

    assertThat(ElasticJob.of(TrainingJobs.read(manifest)).isPresent()).isEqualTo(resizable);
  }
}
