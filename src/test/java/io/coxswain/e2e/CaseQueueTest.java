package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.e2e.CaseQueue.Case;
import io.coxswain.e2e.EndToEnd.Needs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules that keep concurrent end-to-end cases from disturbing each other. */
class CaseQueueTest {
  private final CaseQueue queue = new CaseQueue();
  private final List<Case> cases = new ArrayList<>();

  @Test
  void anExclusiveCaseRunsBesideOneLocalModeCaseAndNothingElse() {
    Case install = add(Needs.CLUSTER_WITHOUT_OPERATOR);
    Case crash = add(Needs.WHOLE_CLUSTER);
    Case local = add(Needs.NETWORK_ONLY);
    add(Needs.NETWORK_ONLY);
    Case shared = add(Needs.NAMESPACE);

    assertThat(startAll()).containsExactly(install, local);
    queue.remove(install);
    assertThat(startAll()).containsExactly(crash);
    queue.remove(crash);
    assertThat(startAll()).containsExactly(shared);
  }

  @Test
  void atMostThreeCasesRun() {
    List<Case> first = List.of(add(Needs.NAMESPACE), add(Needs.NAMESPACE), add(Needs.NAMESPACE));
    Case fourth = add(Needs.NAMESPACE);

    assertThat(startAll()).isEqualTo(first);
    queue.remove(first.get(1));
    assertThat(startAll()).containsExactly(fourth);
  }

  @Test
  void anExclusiveCaseThatArrivesLateWaitsAndIsNotPassed() {
    Case shared = add(Needs.NAMESPACE);
    assertThat(startAll()).containsExactly(shared);
    Case crash = add(Needs.WHOLE_CLUSTER);
    add(Needs.NAMESPACE);

    assertThat(startAll()).isEmpty();
    queue.remove(shared);
    assertThat(startAll()).containsExactly(crash);
  }

  private Case add(Needs needs) {
    Case added = new Case(needs, "case-" + cases.size());
    cases.add(added);
    queue.add(added);
    return added;
  }

  private List<Case> startAll() {
    List<Case> started = new ArrayList<>();
    for (Case each : cases) {
      if (queue.tryStart(each)) {
        started.add(each);
      }
    }
    return started;
  }
}
