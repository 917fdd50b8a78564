package io.coxswain.local.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has setsid and /proc")
class ProcessTreeTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "setsid", "env -i"})
  void aChildDiesWithTheRootEvenIfItLeftTheGroupOrClearedItsEnvironment(String wrapper)
      throws IOException {
    String script = wrapper + " /bin/sh -c 'echo $$; exec sleep 600' & wait";
    try (ProcessTree tree = ProcessTree.start(new ProcessBuilder("sh", "-c", script))) {
      var output = new BufferedReader(new InputStreamReader(tree.output(), UTF_8));
      long child = Long.parseLong(output.readLine());
      await().until(() -> Scripts.isRunning(child));

      tree.terminate();

      assertThat(tree.exitCode().join()).isEqualTo(143);
      await().until(() -> !Scripts.isRunning(child));
    }
  }
}
