package io.coxswain.cache;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.autoscale.ActivePod;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.ChildKind;
import io.coxswain.text.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ChildDecoderTest {
  private static final JsonNode POD =
      json(
          """
          {'metadata': {'name': 'p', 'namespace': 'ml', 'uid': 'p-uid', 'resourceVersion': '7',
             'creationTimestamp': '2026-01-02T03:00:00Z', 'finalizers': ['example.org/kept'],
             'deletionTimestamp': '2026-01-02T03:05:00Z', 'deletionGracePeriodSeconds': 30,
             'labels': {'training.kubeflow.org/operator-name': 'tfjob-controller',
                        'training.kubeflow.org/job-name': 'j', 'empty': '',
                        'training.kubeflow.org/replica-type': 'worker',
                        'training.kubeflow.org/replica-index': '3'},
             'annotations': {'coxswain.io/incarnation': '1.2', 'note': 'déjà 😀'},
             'ownerReferences': [{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'name': 'j',
                                  'uid': 'u', 'controller': true}]},
           'spec': {'nodeName': 'n', 'restartPolicy': 'OnFailure',
             'initContainers': [{'name': 'first', 'image': 'i'}],
             'containers': [{'name': 'main', 'image': 'i',
               'resources': {'limits': {'cpu': '500m', 'nvidia.com/gpu': 2}}}]},
           'status': {'phase': 'Running', 'reason': 'Evicted', 'message': 'low on memory',
             'conditions': [{'type': 'Ready', 'status': 'True'},
                            {'type': 'DisruptionTarget', 'status': 'True', 'reason': 'Preempted',
                             'lastTransitionTime': '2026-01-02T03:04:05Z'}],
             'initContainerStatuses': [{'name': 'first', 'state': {'running': {}}}],
             'containerStatuses': [{'name': 'main', 'restartCount': 2,
               'state': {'waiting': {'reason': 'CrashLoopBackOff'}},
               'lastState': {'terminated': {'exitCode': -1, 'message': 'last words',
                                            'startedAt': '1970-01-01T00:00:00Z',
                                            'finishedAt': '2026-01-02T03:04:06Z'}}}]}}
          """);

  private final ApiResponse response = ApiResponse.of(200, Json.write(POD));

  @Test
  void theFieldFilterKeepsEveryFieldThatTheDecoderReads() {
    assertThat(ChildDecoder.read(ChildKind.POD, response.json(ChildDecoder.FIELDS)))
        .isPresent()
        .isEqualTo(ChildDecoder.read(ChildKind.POD, POD));
  }

  @Test
  void anUnfilteredResponseKeepsTheWholePod() {
    assertThat(response.json()).isEqualTo(POD);
    assertThat(ActivePod.of(response.json())).isPresent().isEqualTo(ActivePod.of(POD));
  }
}
