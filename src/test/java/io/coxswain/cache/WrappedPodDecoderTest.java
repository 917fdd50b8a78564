package io.coxswain.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Phase;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WrappedPodDecoderTest {
  private static final String FAILED = "{'terminated': {'exitCode': 143, 'reason': 'Error'}}";

  private static ObservedPod decode(String command, String containerStatus) {
    JsonNode pod =
        SampleJob.json(
            """
            {'metadata': {'name': 'j-worker-0', 'uid': 'u',
              'labels': {'%s': 'tfjob-controller', '%s': 'j', '%s': 'worker', '%s': '0'},
              'annotations': {'%s': 'main', '%s': '%s'}},
             'spec': {'restartPolicy': 'OnFailure'},
             'status': {'phase': 'Running', 'containerStatuses': [{'name': 'main', %s}]}}
            """
                .formatted(
                    Labels.OPERATOR,
                    Labels.JOB,
                    Labels.ROLE,
                    Labels.INDEX,
                    Labels.WRAPPED_CONTAINERS,
                    Labels.WRAPPER_COMMAND,
                    command,
                    containerStatus));
    return (ObservedPod) ChildDecoder.read(ChildKind.POD, pod).orElseThrow().child();
  }

  @Test
  void aContainerThatIsBeingCreatedAgainHasNotFailedAgain() {
    ObservedPod pod =
        decode(
            "start 1 1 0", "'restartCount': 1, 'state': {'waiting': {}}, 'lastState': " + FAILED);

    assertThat(pod.state().phase()).isEqualTo(Phase.PENDING);
    assertThat(pod.state().containers().get(0).ended()).isNull();
  }

  @Test
  void anEndThatWasSeenIsKeptWhenTheKubeletForgetsIt() {
    ObservedPod ended = decode("start 0 0 0", "'restartCount': 0, 'state': " + FAILED);
    ObservedPod restarted = decode("start 0 0 0", "'restartCount': 1, 'state': {'running': {}}");

    ObservedPod merged = restarted.mergedWith(restarted.mergedWith(ended));

    assertThat(merged.state().phase()).isEqualTo(Phase.FAILED);
    assertThat(merged.state().containers().get(0).ended().code()).isEqualTo(143);
    assertThat(merged.wrapper().canRunAgain()).isTrue();
    assertThat(restarted.wrapper().canRunAgain()).isFalse();
  }
}
