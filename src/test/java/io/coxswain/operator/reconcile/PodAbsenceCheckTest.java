package io.coxswain.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobCache;
import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.ObservedLogs;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.observed.ReferenceLookup;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PodAbsenceCheckTest {
  private static final ObservedState NOTHING =
      new ObservedState(
          List.of(), NodeHealth.UNKNOWN, Map.of(), ObservedLogs.NONE, null, ReferenceLookup.NONE);

  private final JobScenario scenario = SampleJob.workers(2, "ExitCode").gang().start();
  private final JsonNode oldPod = scenario.manifest("worker-0");

  @Test
  void aGangsNextAttemptWaitsForAPodThatOnlyTheServerKnows() {
    assertThat(mayBegin(ApiResponse.of(200, "{\"items\": [" + oldPod + "]}"))).isFalse();
  }

  @Test
  void itWaitsWhileTheServerCannotSay() {
    assertThat(mayBegin(ApiResponse.of(500, "etcd is busy"))).isFalse();
  }

  @Test
  void itWaitsWhileTheAnswerCannotBeRead() {
    assertThat(mayBegin(ApiResponse.of(200, "{\"items\": [{"))).isFalse();
  }

  @Test
  void itBeginsOnceTheServerListsNone() {
    assertThat(mayBegin(ApiResponse.of(200, "{\"items\": []}"))).isTrue();
  }

  @Test
  void itDoesNotBeginInThePassThatEndsTheLast() {
    Plan plan = Planner.plan(scenario.job(), NOTHING, JobScenario.START);

    assertThat(plan.status().recovery().attempt().number()).isEqualTo(1);
    assertThat(plan.actions()).noneMatch(action -> action.kind() == ChildKind.POD);
  }

  /** Plans a gang in mid-restart as a replica would whose cache shows none of its pods yet. */
  private boolean mayBegin(ApiResponse list) {
    Job job = scenario.slowToStop("worker-0").exit("worker-1", 137).job();
    Plan plan = Planner.plan(job, NOTHING, JobScenario.START);
    assertThat(plan.actions()).anyMatch(action -> action.kind() == ChildKind.POD);

    ApiClient api = request -> Future.succeededFuture(list);
    Timers timers = (delay, task) -> {};
    FairRequestQueue<JobKey> queue =
        new FairRequestQueue<>(api, timers, 4, JobKey::namespace, key -> true);
    OperatorContext operator =
        new OperatorContext(
            new JobCache(event -> {}),
            () -> NodeHealth.UNKNOWN,
            Map::of,
            api,
            queue,
            timers,
            Clock.systemUTC(),
            OperatorTimings.DEFAULT,
            new TakeoverCheck());
    return new PodAbsenceCheck(operator, job.id()).confirm(plan, List.of()).result();
  }
}
