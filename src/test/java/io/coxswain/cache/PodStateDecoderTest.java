package io.coxswain.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.status.JobResult;
import io.coxswain.text.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class PodStateDecoderTest {
  @Test
  void theMessageOfASuccessKeepsItsLinesAndLosesTerminalControls() {
    assertThat(messageOf(0, "{\n  \"path\": \"a  b\"\n}\33[2J\n"))
        .isEqualTo("{\n  \"path\": \"a  b\"\n}");
  }

  @Test
  void everyMessageIsBounded() {
    assertThat(messageOf(0, "x".repeat(9000))).hasSize(JobResult.MAX_BYTES);
    assertThat(messageOf(1, "x".repeat(9000))).hasSize(1024);
  }

  private static String messageOf(int code, String written) {
    ObjectNode status = Json.object();
    status
        .putArray("containerStatuses")
        .addObject()
        .putObject("state")
        .putObject("terminated")
        .put("exitCode", code)
        .put("message", written);
    return PodStateDecoder.read(status).containers().get(0).ended().message();
  }
}
