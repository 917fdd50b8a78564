package io.coxswain.framework;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.SpecWarning;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryRuleWarningsTest {
  private static final String TORCHRUN = "'command': ['torchrun']";

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 | 'command': ['/opt/conda/bin/torchrun', 'train.py']
          1 | 'args': ['python', '-m', 'torch.distributed.run']
          1 | 'command': ['python', '-mtorch.distributed.launch']
          1 | 'command': ['sh', '-c'], 'args': ['cd /src;torchrun train.py']
          0 | 'command': ['python', '/torchrun/train.py', 'torchrun.py', '--no-torchrun']
          0 | 'command': ['python'], 'env': [{'name': 'LAUNCHER', 'value': 'torchrun'}]
          """)
  void torchrunIsFoundInTheCommandAndItsArguments(int count, String fields) {
    assertThat(warningsOf(pytorch("ExitCode", fields)))
        .hasSize(count)
        .allMatch(warning -> warning.message().contains("in Master; use OnFailure"));
  }

  @ParameterizedTest
  @CsvSource({
    "ExitCode, retry-exit-codes, 1-3, 0",
    "ExitCode, fatal-exit-codes, 1, 0",
    "ExitCode, retry-on-log, NCCL, 0",
    "ExitCode, retry-exit-codes, 2, 1",
    "ExitCode, fatal-on-log, KeyError, 1",
    "OnFailure, retry-exit-codes, 2, 0",
    "Never, fatal-on-log, KeyError, 0"
  })
  void aRuleForCodeOneOrAnotherPolicyAvoidsTheWarning(
      String policy, String setting, String value, int count) {
    assertThat(warningsOf(pytorch(policy, TORCHRUN).setting(setting, value))).hasSize(count);
  }

  @Test
  void retryOnLogIsReportedOnlyIfTheJobSetsItAndNoRoleIsEverRetried() {
    SampleJob never = SampleJob.workers(1, "Never");
    assertThat(warningsOf(never.byDefault("retry-on-log", "NCCL"))).isEmpty();
    assertThat(warningsOf(never.setting("retry-on-log", "none"))).isEmpty();
    assertThat(warningsOf(never.setting("retry-on-log", "NCCL")))
        .map(SpecWarning::annotation)
        .containsExactly("coxswain.io/retry-on-log");
    assertThat(warningsOf(never.role("Chief", 1, "ExitCode"))).isEmpty();
  }

  private static SampleJob pytorch(String policy, String fields) {
    return SampleJob.job("PyTorchJob")
        .role("Master", 1, policy)
        .pod("Master", "containers", "[{'name': 'pytorch', 'image': 'trainer', " + fields + "}]");
  }

  private static List<SpecWarning> warningsOf(SampleJob job) {
    assertThat(job.read().spec().problems()).isEmpty();
    return job.read().spec().warnings();
  }
}
