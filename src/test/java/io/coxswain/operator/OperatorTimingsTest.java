package io.coxswain.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.watch.WatchTimings;
import io.coxswain.sharding.LeaseTimings;
import org.junit.jupiter.api.Test;

class OperatorTimingsTest {
  /** Most tests run with shorter ones, so nothing else would notice a change. */
  @Test
  void theShippedTimingsAreTheDocumentedOnes() {
    OperatorTimings shipped = OperatorTimings.DEFAULT;

    assertThat(shipped.watches()).isEqualTo(WatchTimings.DEFAULT);
    assertThat(shipped.leases()).isEqualTo(LeaseTimings.DEFAULT);
    assertThat(shipped.autoscalerInterval()).hasSeconds(5);
    assertThat(shipped.crdPollInterval()).hasSeconds(5);
    assertThat(shipped.podEventDelay()).hasSeconds(10);
    assertThat(shipped.reportInterval()).hasSeconds(1);
  }
}
